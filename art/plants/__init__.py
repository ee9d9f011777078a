"""Grows plants and stones as meshes, paints their textures, and photographs the trees for their impostors.

`species.py` and `undergrowth.py` say what there is, and `library.py` writes it all.
"""

from art.plants.library import write_plants

__all__ = ["write_plants"]
