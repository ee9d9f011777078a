"""RENDER_SCALE "auto": dynamic resolution that holds the frame rate, and does not hunt.

The scale drops as soon as frames are slow, by as much as their time calls for. It rises one step at a time,
and a rise that has to be taken back doubles the wait before the next. A drop that gains nothing is taken back
too, because then the display or the processor sets the pace, and not the pixels.
"""

import statistics

SCALES = (0.5, 0.6, 0.7, 0.85, 1.0)
_WINDOW_SECONDS, _MIN_FRAMES = 0.5, 5  # that each judgement rests on
_TOO_SLOW, _MIN_GAIN = 1.15, 0.93  # times the target, and times the frames before a drop
_FIRST_WAIT, _MAX_WAIT, _RISE_TRIAL = 2.0, 240.0, 4.0  # seconds
_REST_SECONDS = 0.4


class RenderScale:
    """Chooses each live frame's scale from the times of those before it."""

    def __init__(self, starts_low: bool) -> None:
        self._step = 0 if starts_low else len(SCALES) - 1
        self._times: list[float] = []
        self._clock = self._changed_at = self._still_for = 0.0
        self._wait, self._rose_at = _FIRST_WAIT, -_RISE_TRIAL
        self._before_drop: tuple[int, float] | None = None  # the step and the frame time that it left
        self._floor = 0.0  # seconds: frames as slow as this do not gain by a smaller scale

    @property
    def scale(self) -> float:
        return 1.0 if self._still_for >= _REST_SECONDS else SCALES[self._step]

    def note(self, seconds: float, target: float, is_resting: bool) -> None:
        """Take in a frame that was busy for `seconds`. `target` is the frame time to hold."""
        was_sharp = self._still_for >= _REST_SECONDS
        self._still_for = self._still_for + max(seconds, target) if is_resting else 0.0
        if was_sharp:  # it was drawn at another scale
            return
        self._clock += max(seconds, target)
        self._times.append(seconds)
        if (
            len(self._times) >= _MIN_FRAMES
            and sum(max(each, target) for each in self._times) >= _WINDOW_SECONDS
        ):
            usual, self._times = statistics.median(self._times), []
            self._judge(usual, target)

    def _judge(self, usual: float, target: float) -> None:
        dropped, self._before_drop = self._before_drop, None
        if dropped and usual > _MIN_GAIN * dropped[1]:
            self._floor = usual
            self._change_to(dropped[0])
        elif usual > _TOO_SLOW * max(target, self._floor) and self._step:
            if self._clock < self._rose_at + _RISE_TRIAL:
                self._wait, self._rose_at = min(2 * self._wait, _MAX_WAIT), -_RISE_TRIAL
                self._change_to(self._step - 1)
            else:
                self._before_drop = self._step, usual
                fitting = [step for step in range(self._step) if usual * self._cost(step) <= target]
                self._change_to(max(fitting, default=0))
        elif self._step < len(SCALES) - 1 and self._clock > self._changed_at + self._wait:
            # Vsync hides how much time is spare, so a frame that is just on time earns a trial.
            is_pinned = abs(usual / max(target, self._floor) - 1) < 0.02
            if is_pinned or usual * self._cost(self._step + 1) <= target:
                self._rose_at = self._clock
                self._change_to(self._step + 1)
        elif usual < _MIN_GAIN * self._floor:
            self._floor = 0.0

    def _cost(self, step: int) -> float:
        """Return the pixels at a step, for each pixel now."""
        return (SCALES[step] / SCALES[self._step]) ** 2

    def _change_to(self, step: int) -> None:
        self._step, self._changed_at = step, self._clock
