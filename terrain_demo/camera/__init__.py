"""Where the camera is: recorded paths, planned tours, free flight, walking, and recording.

`pilot.py` moves the camera each frame, by a `Flight` along a path, by `FreeFlight` or by a `Walker`.
`choice.py` finds the path that a name means, and `tour/` plans one for a land that has none.
"""
