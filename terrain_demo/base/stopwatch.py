"""Timing the stages of a frame."""

import time

STAGES = ("update", "select", "stream", "cull", "textures", "hud", "draw", "present")


class Stopwatch:
    """Charges the time since the last lap to a stage."""

    def __init__(self) -> None:
        self.seconds = dict.fromkeys(STAGES, 0.0)
        self.started = self.last = time.perf_counter()

    def lap(self, stage: str) -> None:
        now = time.perf_counter()
        self.seconds[stage] += now - self.last
        self.last = now
