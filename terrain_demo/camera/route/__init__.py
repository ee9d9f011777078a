"""Planning the film of a route: an overview, a swoop, a chase with a pause at the summit, and an overview.

Start at `planner.py`. `timing.py` says where the marker is at each key, `chase.py` follows it, and
`overview.py` frames the whole route. The result is an ordinary path whose keys also place the marker.
"""
