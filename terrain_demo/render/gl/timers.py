"""Timing each pass on the GPU, with timer queries that are read some frames later so that nothing waits."""

import ctypes
import math
from collections import defaultdict, deque

from terrain_demo.render.gl.device import Device

_TIME_ELAPSED, _RESULT, _RESULT_AVAILABLE = 0x88BF, 0x8866, 0x8867
_EVERY = 8  # frames, since the queries have a cost of their own


class PassTimers:
    """Adds up the GPU's seconds in each pass, while `is_on`. Otherwise it costs nothing."""

    def __init__(self, device: Device) -> None:
        self.is_on = self._is_running = False
        self._seconds: dict[str, float] = defaultdict(float)
        self._frames = 0
        self._waiting: deque[tuple[str, ctypes.c_uint]] = deque()
        function, name, pointer = device.raw.function, ctypes.c_uint, ctypes.c_void_p
        self._make, self._delete = (
            function(each, [name, pointer]) for each in ("glGenQueries", "glDeleteQueries")
        )
        self._begin, self._end = function("glBeginQuery", [name, name]), function("glEndQuery", [name])
        self._read = function("glGetQueryObjectui64v", [name, name, pointer])

    def start(self, name: str) -> None:
        """End the pass that is being timed, and begin this one."""
        if self.is_on and not self._frames % _EVERY:
            self._end_pass()
            self._make(1, ctypes.byref(query := ctypes.c_uint()))
            self._begin(_TIME_ELAPSED, query)
            self._waiting.append((name, query))
            self._is_running = True

    def stop(self) -> None:
        """End the frame's last pass, and take in the results that are ready."""
        self._end_pass()
        self._frames += self.is_on
        while self._waiting and self._ask(self._waiting[0][1], _RESULT_AVAILABLE):
            name, query = self._waiting.popleft()
            self._seconds[name] += self._ask(query, _RESULT) / 1e9
            self._delete(1, ctypes.byref(query))

    @property
    def mean_seconds(self) -> dict[str, float]:
        """Each pass's time in a frame."""
        return {name: total / math.ceil(self._frames / _EVERY) for name, total in self._seconds.items()}

    def _end_pass(self) -> None:
        if self._is_running:
            self._end(_TIME_ELAPSED)
            self._is_running = False

    def _ask(self, query: ctypes.c_uint, what: int) -> int:
        self._read(query, what, ctypes.byref(answer := ctypes.c_uint64()))
        return answer.value
