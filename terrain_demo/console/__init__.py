"""The console: every change comes in as a line of text, whether typed, in a cfg file or bound to a key.

Start with `table.py`, which declares every command, and `interpreter.py`, which runs them. `script.py` parses
lines, and the `*_commands.py` modules carry the commands out. It is modelled on Quake's console.
"""
