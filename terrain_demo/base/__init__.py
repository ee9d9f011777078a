"""What every other package builds on: geometry, errors, the disk cache, and safe reading and writing.

Nothing here knows about terrain. Start with `geometry.py`, which states the coordinate convention, and
`errors.py`, whose `UserError` is the one exception that users see.
"""
