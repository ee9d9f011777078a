"""The ground: heights on a lattice, with their cover and edits, cut into tiles.

Start at `heightfield.py`, which defines what every land is, and then `tiles.py`. `procedural/` makes land
from noise and markers, and `dem/` reads it from elevation files. Nothing here knows of a camera.

The hot loops are Numba kernels that release the GIL. They take points as `points.py` describes. A land
may be read from any number of threads at once.
"""
