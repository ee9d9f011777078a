"""Layers: users' points, lines and areas, read from vector files or arrays and placed on a land.

Start at `loading.load_layers`. An `entries.LayerEntry` says what to read and how it should look.
`formats.read_shapes` returns `shapes.Shapes` in the file's own coordinates, and `projection.on_map` moves
those to the land's. The result is a `layer.Layer`, which is what a World holds. `terrain/areas.py` bakes its
fills into pages, and `effects/layers.py` drapes its lines and dots. `world/vector` parses the formats that
tracks share. To add a format, write a module that fills a ShapeList, and give it a signature in `formats`.
"""
