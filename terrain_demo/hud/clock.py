"""The hour as a time and as a place on a strip of the day's colours, for the menu and the sun's keys."""

import math
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np

from terrain_demo.hud.canvas import DARK, WHITE, Canvas, Colour
from terrain_demo.sky.ephemeris import Observer, heavens

_PARTS = 72  # of the strip
# Night, twilight, sunset and day, by the sun's elevation in degrees.
_ELEVATIONS = -16, -7, -1, 5, 14, 45
_COLOURS = (38, 46, 88), (72, 74, 148), (238, 112, 72), (255, 196, 110), (150, 196, 240), (104, 172, 255)


def clock_text(hour: float) -> str:
    """Return an hour as a time on the 24-hour clock, such as 18:30."""
    return "{:02}:{:02}".format(*divmod(round(hour * 60) % (24 * 60), 60))


@lru_cache(2)
def day_colours(day: date, observer: Observer) -> tuple[Colour, ...]:
    """Return colours for equal parts of a day, from midnight to midnight."""
    heights = [heavens(day, 24 * (part + 0.5) / _PARTS, observer).sun[2] for part in range(_PARTS)]
    known = [math.sin(math.radians(each)) for each in _ELEVATIONS]
    channels = [np.interp(heights, known, each).astype(int).tolist() for each in zip(*_COLOURS, strict=True)]
    return tuple(zip(*channels, strict=True))


def draw_strip(canvas: Canvas, x: int, y: int, width: int, height: int, colours: tuple[Colour, ...]) -> None:
    """Fill a box with colours, from left to right."""
    for index, colour in enumerate(colours):
        left, right = (width * each // len(colours) for each in (index, index + 1))
        canvas.box(x + left, y, right - left, height, colour)


def draw_knob(canvas: Canvas, x: float, y: int, colour: Colour) -> None:
    """Draw a slider's knob, with its middle at (x, y)."""
    across, up = max(canvas.line // 7, 2), canvas.line * 2 // 5
    canvas.box(round(x) - across - 1, y - up - 1, 2 * across + 2, 2 * up + 2, DARK, 0.8)
    canvas.box(round(x) - across, y - up, 2 * across, 2 * up, colour)


@dataclass(frozen=True)
class Clock:
    """The time above the day's strip, low in the middle of the picture."""

    hour: float
    colours: tuple[Colour, ...]

    def draw_on(self, canvas: Canvas) -> None:
        line, width, text = canvas.line, 24 * canvas.advance, clock_text(self.hour)
        x, y = (canvas.width - width) // 2, canvas.height - 6 * line
        canvas.backing(x, y, width, 2 * line)
        canvas.text((canvas.width - len(text) * canvas.advance) // 2, y, text)
        middle, half = y + line * 8 // 5, max(line // 5, 2)
        draw_strip(canvas, x, middle - half, width, 2 * half, self.colours)
        draw_knob(canvas, x + width * (self.hour % 24) / 24, middle, WHITE)
