"""What casts shadows round the eye, for a sun that may move every frame. No tile knows of the sun.

The land's shadows are swept over a clipmap of heights (`clipmap.py`, `sweep.py`). Buildings and trees are
drawn into cascaded shadow maps (`cascades.py`, `trees.py`). Both are centred on the eye and ignore where it
looks, so they are kept for as long as the light stands still. Start at `caster.py`.
"""
