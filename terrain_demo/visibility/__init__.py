"""From the selected tiles and the props to a draw list: what is in sight, as one draw call a material.

Start at `builder.py`. It culls to the frustum with `octree.py`, and drops what `horizon.py` finds hidden.
Nothing here calls OpenGL.
"""
