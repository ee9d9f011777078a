"""Prepares a raster as a land: its true scale, filled holes, water, climate, cover and drape.

Start at `elevation.py`, which opens a map, and `prepare.py`, which lists the steps. `formats/` reads the
files. Every step works on a `RasterBuffer` a strip of rows at a time, so the same code serves a small
map in memory and a large one in the disk cache. `biome_choice.py` and `cover_raster.py` decide what
grows on it.
"""
