"""Planning a flight for a land that has none: a loop past its best views.

Start at `planner.py`.
"""
