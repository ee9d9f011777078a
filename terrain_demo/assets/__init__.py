"""Materials, textures and models: what surfaces look like, read from files.

`materials.py` reads the declared materials, `textures/` keeps each texture at the level that the picture
needs, and `models/` reads glTF and OBJ files.
"""
