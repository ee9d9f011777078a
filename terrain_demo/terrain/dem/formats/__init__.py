"""Reads elevation files and colour images, a strip of rows at a time.

Start at `formats.py`, which finds the rasters in files, zips and folders and picks a reader by content.
Most readers return `Bands`, the stored samples with what GDAL says they mean. `heights.py` turns those into
a `Raster` of heights, and `dem/drape.py` into colours. GDAL sees a file only through `sandbox.py`.
"""
