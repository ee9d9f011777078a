"""Procedural terrain, generated from a world file.

Every height is a pure function of its position, so tiles can be made in any order and their edges always
agree. `plan.py` holds what the world file says. Start at `endless.py`, which runs the stages in order: fBm
lowland, eroded mountains (`uplift.py`, `erosion.py`), the other markers (`landforms.py`), the sea, and
protected regions (`regions.py`). `marked_map.py` applies the same markers to a user's heightmap.

To add a kind of marker, write a Landform, list it in `landforms.LANDFORMS`, and give the world file's reader
its keys (`world/marker_entries.py`). Read the warning in `plan.py` before giving Marker a new field.
"""
