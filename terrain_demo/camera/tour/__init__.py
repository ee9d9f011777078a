"""Planning a flight for a land that has none: a loop past its best views, or a chase along a track.

Start at `planner.py`, or at `track.py` for a track.
"""
