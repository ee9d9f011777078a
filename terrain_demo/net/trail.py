"""Another player's flight, played back just late enough to be smooth."""

import math
from bisect import bisect_right
from collections import deque

from terrain_demo.base.geometry import Pose
from terrain_demo.net.messages import Sample, short_way

_MAX_SAMPLES = 200
_DELAY_SAMPLES = 40  # the delay covers the worst lag among this many
_MARGIN = 0.03  # seconds added to the delay
_SETTLING = 1.0  # seconds: the time constant with which the delay changes


class Trail:
    """A jitter buffer of poses. They are spaced by the sender's clock, so uneven arrival does not show."""

    def __init__(self, sample: Sample, arrival: float) -> None:
        self._samples = deque([sample], maxlen=_MAX_SAMPLES)
        # How far our clock must be ahead of the playhead, for each sample to be here when it is needed.
        self._lags = deque([arrival - sample.seconds], maxlen=_DELAY_SAMPLES)
        self._playhead = sample.seconds

    def add(self, sample: Sample, arrival: float) -> None:
        """Store a sample. `arrival` is when it came, in seconds on our clock."""
        last = self._samples[-1]
        if sample.seconds > last.seconds:
            self._samples.append(sample)
            self._lags.append(arrival - last.seconds)
        else:
            self._samples[-1] = sample._replace(seconds=last.seconds)

    def advance(self, now: float, seconds: float) -> Pose:
        """Move playback on by `seconds`, and return the interpolated pose. `now` is on our clock.

        Playback changes speed to reach the right delay. It never rewinds or extrapolates.
        """
        samples, steady = self._samples, self._playhead + seconds
        wanted = now - max(self._lags) - _MARGIN
        eased = wanted + (steady - wanted) * math.exp(-seconds / _SETTLING)
        self._playhead = min(max(eased, self._playhead, samples[0].seconds), samples[-1].seconds)
        index = bisect_right(samples, self._playhead, key=lambda sample: sample.seconds)
        before, after = samples[index - 1], samples[min(index, len(samples) - 1)]
        share = (self._playhead - before.seconds) / (after.seconds - before.seconds or 1)
        x, y, z = (a + share * (b - a) for a, b in zip(before[1:4], after[1:4], strict=True))
        heading, pitch, roll = (
            a + share * short_way(b - a) for a, b in zip(before[4:], after[4:], strict=True)
        )
        return Pose((x, y, z), heading % 360, short_way(pitch), short_way(roll))
