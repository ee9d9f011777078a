"""Prepares a raster as a land: its true scale, filled holes, water, climate and drape.

Start at `prepare.py`. Every step works on a `RasterBuffer` a strip of rows at a time, so the same code serves
a small map in memory and a large one in the disk cache.
"""
