"""Level of detail: which tiles to draw, how finely to mesh them, and loading them in time.

Read `rules.py` for how much detail a distance needs, `selection.py` for the walk down the quadtree that
applies it, and `streaming.py` for how what is lacking gets made.

A page is a tile's baked texture. `selection.py` chooses it, `streaming.py` gives it a slot, and
`render/surface_cache/` bakes it. Nothing here calls OpenGL.
"""
