"""The castle and the farm: their shapes, their baked shade and their textures."""
