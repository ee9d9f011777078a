"""The state of a flight that the music responds to, and the places that call for a section."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

Section = str | int | None  # a pattern's name, an order number, or wherever the module is by itself

# Both scales are logarithmic: the built-in paths fly at 16 to 260 m/s, from 12 to 1,000 m up.
_STROLL, _FULL_SPEED = 12.0, 220.0
_SKIMMING, _SOARING = 15.0, 600.0


@dataclass(frozen=True)
class Mood:
    """The camera's speed and height, and the section that its place calls for."""

    speed: float  # metres a second
    clearance: float  # metres above the ground
    section: Section = None

    @property
    def pace(self) -> float:
        """The speed on a logarithmic scale: 0 at rest, and 1 at full speed."""
        return min(1.0, math.log1p(max(0.0, self.speed) / _STROLL) / math.log1p(_FULL_SPEED / _STROLL))

    @property
    def nearness(self) -> float:
        """Closeness to the ground: 1 just over it, and 0 high above it."""
        return max(0.0, 1 - math.log(max(1.0, self.clearance / _SKIMMING)) / math.log(_SOARING / _SKIMMING))


@dataclass(frozen=True)
class Cue:
    """A circle on the map, in metres, inside which a section of the music plays."""

    at: tuple[float, float]
    radius: float
    section: str | int


def section_at(cues: Iterable[Cue], x: float, y: float) -> Section:
    """Return the section for a point, or None. Where cues overlap, the smallest wins."""
    around = [cue for cue in cues if math.dist(cue.at, (x, y)) <= cue.radius]
    return min(around, key=lambda cue: cue.radius).section if around else None
