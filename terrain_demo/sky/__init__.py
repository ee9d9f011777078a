"""The state of the sky at a moment: where the sun and moon stand, and what the weather is.

Start at `conditions.py`, which works that out from the settings, the time and a path's keys. `live_sky.py`
carries it smoothly through changes in the window. Nothing here knows of colour: the renderer's atmosphere
turns these directions and amounts into light.
"""
