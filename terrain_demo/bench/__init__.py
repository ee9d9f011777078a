"""Measuring the engine: the timedemo, its sweeps, and their results as text, JSON and charts.

Start at `timedemo.py`, which says how a frame is timed. `trials.py` runs it and `results.py` reports it.
"""
