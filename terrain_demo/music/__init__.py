"""Tracker music that follows the flight, played by libopenmpt.

Start with `conductor.py`, which turns a `Mood` (speed, height and place) into samples. `soundtrack.py` writes
them to a WAV file for a film, and `app/sound.py` gets them to a speaker.
"""
