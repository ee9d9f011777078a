"""Reading glTF, GLB and OBJ models. Start at `model.read_model`.

`obj.py` and `gltf.py` each turn a file into a list of `Piece` (see `piece.py`): a mesh in the file's own
axes, with its material and the places where it is used. A new format needs only such a reader.
"""
