"""Collision detection and response, for the camera, shots and decals.

Start at `solids.py`, which answers all queries for a world. It tests the ground straight from its heights
(`surface.py`), and props through a uniform grid as the broad phase (`grid.py`, `cells.py`) and triangle tests
as the narrow phase (`shapes.py`). `sliding.py` is the camera's collide-and-slide response. A walker
meets props as an upright cylinder (`cylinder.py`), and trees are in `trunks.py`. Lengths are in metres.
"""
