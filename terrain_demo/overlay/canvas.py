"""Text, boxes and small pictures, gathered for one frame. Places are pixels from the top left."""

import unicodedata
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from PIL.Image import Image

from terrain_demo.geometry import Floats32

Colour = tuple[int, int, int]
BLUE, RED, GREEN, WHITE = (96, 168, 255), (255, 96, 88), (96, 240, 112), (240, 240, 240)
YELLOW, GREY, DARK = (255, 214, 96), (160, 168, 180), (5, 8, 13)
SOLID, UNMASKED = 0, -1
BACKING = 0.72  # how much of the picture it hides
_ADVANCE, _LEADING = 0.602, 1.3  # of the font's size


class Inset(NamedTuple):
    picture: Image  # the same object for as long as it shows the same
    box: tuple[float, float, float, float]


class Canvas:
    """All characters are equally wide. What is added later lies on top, and insets lie under all."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.width, self.height = size
        self.font_size = min(max(round(self.height / 48), 10), 64)
        self.advance, self.line = round(self.font_size * _ADVANCE), round(self.font_size * _LEADING)
        self.insets: list[Inset] = []
        self._runs: list[tuple[float, ...]] = []
        self._texts: list[str] = []

    def text(self, x: float, y: float, text: str, colour: Colour = WHITE, probe: int = UNMASKED) -> None:
        """With a probe of the depth mask, it shows only as much as that does."""
        self._runs.append((round(x), round(y), self.advance, self.line, 0, probe, *colour, 255))
        self._texts.append(composed(text).replace(chr(SOLID), " "))

    def box(
        self, x: float, y: float, width: float, height: float, colour: Colour, alpha: float = 1.0
    ) -> None:
        self._runs.append((x, y, width, height, 0, UNMASKED, *colour, 255 * alpha))
        self._texts.append(chr(SOLID))

    def boxes(self, boxes: ArrayLike, colour: Colour) -> None:
        rows = np.asarray(boxes).tolist()
        self._runs += [(*row, 0, UNMASKED, *colour, 255) for row in rows]
        self._texts += [chr(SOLID)] * len(rows)

    def backing(self, x: float, y: float, width: float, height: float, alpha: float = BACKING) -> None:
        gap = self.line // 2
        self.box(x - gap, y - gap, width + 2 * gap, height + 2 * gap, DARK, alpha)

    def quads(self) -> Floats32:
        """A row for each: left, top, width, height, code point, probe, and four of colour from 0 to 255."""
        lengths = np.array([len(text) for text in self._texts], np.int64)
        quads = np.array(self._runs, np.float32).reshape(-1, 10).repeat(lengths, axis=0)
        quads[:, 0] += (np.arange(len(quads)) - (lengths.cumsum() - lengths).repeat(lengths)) * self.advance
        quads[:, 4] = np.frombuffer("".join(self._texts).encode("utf-32-le", "replace"), np.uint32)
        return quads


def composed(text: str) -> str:
    """Join letters to their combining accents, which macOS keeps apart in file names, to fill one column."""
    return unicodedata.normalize("NFC", text)


class Overlay(Protocol):
    def draw_on(self, canvas: Canvas) -> None: ...
