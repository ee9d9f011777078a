"""Playing a module to suit a flight. The same moods always give the same samples."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.easing import easing
from terrain_demo.base.geometry import Floats32
from terrain_demo.music.faders import Faders
from terrain_demo.music.module import RATE, Module
from terrain_demo.music.mood import Mood, Section

_STEP = RATE // 100  # audio frames between updates of the mood
_MOOD_LAG = 0.12  # seconds to close most of the gap to a new mood
_MIN_TEMPO, _MAX_TEMPO = 0.9, 1.1  # as factors of the module's own
_VOLUME_SECONDS = 0.08  # from silence to full volume
_HALF_BAR = 8  # rows, in nearly every module
_MAX_WAIT = 2.5  # seconds, after which any row will do for a change of section
_RING_SECONDS = 1.6  # that the old section's last notes take to die away under the new one
_CEILING, _RECOVERY_SECONDS = 0.95, 8.0  # the limiter's peak level, and its release time


class Conductor:
    """Steers a module's tempo, channel volumes and section by a mood, and mixes its samples."""

    def __init__(self, file: Path, mood: Mood) -> None:
        self._module = Module(file)
        self._faders = Faders(self._module)
        self._pace, self._nearness = mood.pace, mood.nearness
        self._volume, self._limiter, self._waited = 0.0, 1.0, 0.0
        self._cued: int | None = None  # the order that a cue sent us to
        self._resume_at = self._module.order
        # Sound that is made but not yet handed out, and what is left of the section before.
        self._ahead: Floats32 = np.zeros((0, 2), np.float32)
        self._ringing: Floats32 = self._ahead
        self._row_left = 0  # frames until the new section comes in
        if (order := self._order_of(mood.section)) is not None:
            self._jump(order)

    def close(self) -> None:
        self._module.close()

    def play(self, frames: int, mood: Mood, volume: float) -> NDArray[np.int16]:
        """Return the next 16-bit stereo samples, shape (frames, 2). `volume` is from 0 to 1."""
        steps = [self._step(mood, volume) for _ in range(math.ceil((frames - len(self._ahead)) / _STEP))]
        sound, self._ahead = np.split(np.concatenate([self._ahead, *steps]), [frames])
        return np.asarray(np.rint(sound * 32767), np.int16)

    def _step(self, mood: Mood, volume: float) -> Floats32:
        """Ease towards the mood, and return the next 10 ms of sound, shape (_STEP, 2)."""
        closed = easing(_STEP / RATE, _MOOD_LAG)
        self._pace += (mood.pace - self._pace) * closed
        self._nearness += (mood.nearness - self._nearness) * closed
        self._module.set_tempo_factor(_MIN_TEMPO + (_MAX_TEMPO - _MIN_TEMPO) * self._pace)
        self._faders.set(self._pace, self._nearness)

        sound = np.zeros((_STEP, 2), np.float32)
        rest = min(self._row_left, _STEP)
        self._row_left -= rest
        ringing, self._ringing = self._ringing[:_STEP], self._ringing[_STEP:]
        sound[: len(ringing)] = ringing
        if rest < _STEP:
            row = self._module.row
            sound[rest:] += self._module.read(_STEP - rest)
            self._follow_cue(self._order_of(mood.section), is_new_row=self._module.row != row)
        return sound * (self._limit(sound) * self._fade_to(volume))[:, None]

    def _order_of(self, section: Section) -> int | None:
        return None if section is None else self._module.order_of(section)

    def _follow_cue(self, order: int | None, is_new_row: bool) -> None:
        """Change section at the end of a half bar, and let the old section's last notes fade under it."""
        module = self._module
        if order == self._cued:
            self._waited = 0.0
            return
        self._waited += _STEP / RATE
        next_row = module.row + 1
        is_last_row = next_row % _HALF_BAR == 0 or next_row == module.rows_in_pattern
        if is_new_row and (is_last_row or self._waited > _MAX_WAIT):
            # The row began somewhere in the step just played.
            self._row_left = max(0, round(min(module.row_seconds, _RING_SECONDS / 2) * RATE) - _STEP // 2)
            module.hold_row()
            dying = np.linspace(1, 0, round(_RING_SECONDS * RATE), dtype=np.float32) ** 2
            fade = np.pad(dying, (self._row_left, 0), constant_values=1)
            ringing = module.read(len(fade)) * fade[:, None]
            ringing[: len(self._ringing)] += self._ringing[: len(ringing)]
            self._ringing = ringing
            self._jump(order)

    def _jump(self, order: int | None) -> None:
        """Jump to a cued order, or with None back to where the music was before the cue."""
        module = self._module
        if self._cued is None:
            # Back to this pattern, or to the next if this is mostly over and the next starts no section.
            is_over = 2 * module.row > module.rows_in_pattern and module.orders.get(module.order + 1) == ""
            self._resume_at = module.order + is_over
        module.jump(self._resume_at if order is None else order)
        self._faders.reset()
        self._cued, self._waited = order, 0.0

    def _limit(self, sound: Floats32) -> Floats32:
        """Return a gain for each frame, which drops at a peak that would clip and recovers slowly."""
        recovered = min(1.0, self._limiter + _STEP / RATE / _RECOVERY_SECONDS)
        room = _CEILING / np.maximum(np.abs(sound).max(axis=1), _CEILING)
        gains: Floats32 = np.minimum.accumulate(np.minimum(room, recovered))
        self._limiter = float(gains[-1])
        return gains

    def _fade_to(self, volume: float) -> Floats32:
        """Return a gain for each frame, which moves towards `volume` without a click."""
        max_change = _STEP / RATE / _VOLUME_SECONDS
        before = self._volume
        self._volume = min(max(volume, before - max_change, 0.0), before + max_change, 1.0)
        return np.linspace(before, self._volume, _STEP, endpoint=False, dtype=np.float32)
