"""Tracker music that follows the flight. It makes samples; `desktop/sound.py` gets them to a speaker."""
