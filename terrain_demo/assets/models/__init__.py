"""Readers for model files, which `world.models.read_model` calls.

`obj.py` and `gltf.py` each turn a file into a list of `Piece` (start in `piece.py`): a mesh in the file's
own axes, with its material and the places where it is used. A new format needs only such a reader.
"""
