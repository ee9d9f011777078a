"""Input for flying and walking, independent of the device that it came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Controls:
    """The state of the controls during one frame."""

    # Deflections from -1 to 1. Positive is right, forward, up, turn right, look up and roll right.
    strafe: float = 0.0
    forward: float = 0.0
    lift: float = 0.0
    turn: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0
    fast: bool = False
    sun: float = 0.0  # runs the hour back at -1, and on at 1
    jump: bool = False  # asked for since the last frame, however briefly
    look: tuple[float, float] = (0.0, 0.0)  # degrees of heading and pitch from the mouse, this frame


AT_REST = Controls()
