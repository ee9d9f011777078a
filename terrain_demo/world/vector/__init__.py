"""The formats that hold both tracks and layers, each parsed once: GPX, KML and GeoJSON.

`text.py` tells them apart and decodes them. Each reader hands over a file's features one at a time, and
knows nothing of their use: `world/tracks` makes one journey of them, and `world/layers` shapes with styles.
`values.py` has what all of them share.
"""
