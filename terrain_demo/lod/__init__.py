"""Level of detail: which tiles to draw, how finely to mesh them, and loading them in time.

Read `rules.py` for how much detail a distance needs, `selection.py` for the walk down the quadtree that
applies it, and `streaming.py` for how what is lacking gets made. Nothing here calls OpenGL.
"""
