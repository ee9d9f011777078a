"""The Python interface, which the `shot`, `video` and `export` commands also call.

Start with `terrain.py`, which has the public class, and `studio.py`, which does its work. `keywords.py` turns
Python's values into the text that the command line would give, so that `values.py` and the settings check
both alike. `worlds.py` keeps the land open between calls, and `window.py` flies over it.
"""
