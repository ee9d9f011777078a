"""Makes files from a land: pictures, films and exported heights and meshes.

Start with `shot.py`, `video.py` or `export.py`, which `api/terrain.py` calls. `offscreen.py` holds the engine
and the OpenGL context that the first two draw with.
"""
