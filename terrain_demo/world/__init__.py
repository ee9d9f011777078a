"""A land with what stands on it: the world file, props, the edit history, tracks and collisions.

Start at `world.py`, whose `open_world` turns the files that a user names into a `World`.
"""
