"""Making files from a land: pictures, films and exported heights.

`shot.py`, `video.py` and `export.py` are the three places to start.
"""
