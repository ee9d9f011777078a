"""The names that stand over the land: waypoints, summits, downloaded names and a world's own.

`gazetteer.py` gathers and ranks them once. `placement.py` chooses those that fit in a view, `fading.py` turns
such choices into opacities, and `drawing.py` puts them on the canvas. Start at `labeller.py`.
"""
