"""The state of the sky at a moment: where the sun and moon stand, and what the weather is.

Start at `conditions.py`, which follows the settings and the clock. Nothing here knows of colour: the
renderer's atmosphere turns these directions and amounts into light.
"""
