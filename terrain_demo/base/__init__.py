"""What every other package stands on: geometry, errors, and reading and writing files safely.

Nothing here knows about terrain. `geometry` states the coordinate convention, and `errors.UserError` is the
one exception that users see.
"""
