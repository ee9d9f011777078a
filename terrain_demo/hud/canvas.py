"""The text, boxes and small images of one frame's overlays. Positions are pixels from the top left."""

import unicodedata
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from PIL.Image import Image

from terrain_demo.base.geometry import Floats32
from terrain_demo.hud.graphics import Align, Box, Graphic, Lettering, Plate, Sprite, TypeStyle
from terrain_demo.hud.graphics import Colour as Colour
from terrain_demo.hud.typesetting import CAP_HEIGHT, DESCENT, set_line

BLUE, RED, GREEN, WHITE = (96, 168, 255), (255, 96, 88), (96, 240, 112), (240, 240, 240)
YELLOW, GREY, DARK = (255, 214, 96), (160, 168, 180), (5, 8, 13)
SOLID = 0  # the code point that stands for a filled box
UNMASKED = -1  # the probe of a quad that nothing in the scene can hide
BOX, CODE_POINT = slice(0, 4), 4  # columns of Canvas.quads()
BACKING_OPACITY = 0.72
_ADVANCE, _LINE_HEIGHT = 0.602, 1.3  # multiples of the font's size
_INDENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}


class Inset(NamedTuple):
    """A small image, such as the minimap, and the box in which it is drawn."""

    picture: Image  # uploaded again only when this is a different object
    box: tuple[float, float, float, float]  # left, top, width and height


class Canvas:
    """An immediate-mode list of quads. Later quads lie on top, and insets lie under all of them.

    `text` is monospaced: each character is `advance` pixels wide and `line` pixels high. Both follow the
    window's height. What `write`, `plate` and `sprite` add may lie between pixels, and is all under what
    `text` and `box` add, so that the console covers it.
    """

    def __init__(self, size: tuple[int, int], fonts: tuple[str, ...] = (), is_live: bool = False) -> None:
        """`fonts` are files to try before the bundled one. A live frame does not wait for new words."""
        self.width, self.height = size
        self.fonts, self.is_live = fonts, is_live
        self.graphics: list[Graphic] = []
        self.shades = 0  # the first graphics, which only darken the world, and so lie under labels
        self.reserved: list[tuple[Box, float]] = []
        self.font_size = min(max(round(self.height / 48), 10), 64)
        self.advance, self.line = round(self.font_size * _ADVANCE), round(self.font_size * _LINE_HEIGHT)
        self.insets: list[Inset] = []
        self.footer = 0  # pixels at the bottom that credits and a route's figures have taken
        self._rows: list[tuple[float, ...]] = []
        self._texts: list[str] = []

    def write(
        self,
        x: float,
        y: float,
        text: str,
        style: TypeStyle,
        align: Align = "left",
        opacity: float = 1.0,
        probe: int = UNMASKED,
    ) -> Box:
        """Add a line of proportional type with its baseline at y. Return its box, capitals to descenders."""
        line, size = set_line(text, style.is_bold, self.fonts), style.size
        left = x - _INDENTS[align] * line.width * size
        if opacity > 0:
            self.graphics.append(Lettering(line, left, y, style, opacity, probe))
        return Box(left, y - CAP_HEIGHT * size, line.width * size, (CAP_HEIGHT + DESCENT) * size)

    def measure(self, text: str, style: TypeStyle) -> float:
        """Return the width in pixels that `write` would give a line. All digits are equally wide."""
        return set_line(text, style.is_bold, self.fonts).width * style.size

    def plate(
        self,
        box: tuple[float, float, float, float],
        colour: Colour,
        opacity: float = 1.0,
        radius: float = 0.0,
        softness: float = 0.0,
        probe: int = UNMASKED,
    ) -> None:
        """Add a rectangle with round corners: a backing, a rule, a disc or, with `softness`, a shadow."""
        if opacity > 0:
            self.graphics.append(Plate(Box(*box), colour, opacity, radius, softness, probe))

    def shade(
        self, box: tuple[float, float, float, float], colour: Colour, opacity: float, softness: float
    ) -> None:
        """Darken a part of the world, under all else."""
        self.graphics.insert(0, Plate(Box(*box), colour, opacity, 0.0, softness, UNMASKED))
        self.shades += 1

    def sprite(
        self,
        picture: Image,
        box: tuple[float, float, float, float],
        opacity: float = 1.0,
        crop: tuple[float, float, float, float] = (0, 0, 1, 1),
        probe: int = UNMASKED,
    ) -> None:
        """Add an RGBA picture that fills a box. Pass the same object each frame, or it is uploaded again.

        Only the part within `crop` shows, where it was: left, top, right and bottom, from 0 to 1.
        """
        if opacity > 0:
            self.graphics.append(Sprite(picture, Box(*box), opacity, crop, probe))

    def reserve(self, box: tuple[float, float, float, float], opacity: float = 1.0) -> None:
        """Keep labels clear of a box. Give the opacity of a panel that fades, and they fade against it."""
        if opacity > 0:
            self.reserved.append((Box(*box), opacity))

    def text(self, x: float, y: float, text: str, colour: Colour = WHITE, probe: int = UNMASKED) -> None:
        """Add one line of text, with its top left corner at (x, y).

        `probe` may be the index of an occlusion probe in the depth mask. The text then fades as that is
        hidden.
        """
        self._rows.append((round(x), round(y), self.advance, self.line, 0, probe, *colour, 255))
        self._texts.append(composed(text).replace(chr(SOLID), " "))

    def box(
        self, x: float, y: float, width: float, height: float, colour: Colour, alpha: float = 1.0
    ) -> None:
        """Add a filled rectangle."""
        self._rows.append((x, y, width, height, 0, UNMASKED, *colour, 255 * alpha))
        self._texts.append(chr(SOLID))

    def boxes(self, boxes: ArrayLike, colour: Colour) -> None:
        """Add opaque rectangles of one colour, from rows (n, 4) of left, top, width and height."""
        rows = np.asarray(boxes).tolist()
        self._rows += [(*row, 0, UNMASKED, *colour, 255) for row in rows]
        self._texts += [chr(SOLID)] * len(rows)

    def backing(
        self, x: float, y: float, width: float, height: float, alpha: float = BACKING_OPACITY
    ) -> None:
        """Add a dark, translucent rectangle that is half a line larger on each side than the given one."""
        gap = self.line // 2
        self.box(x - gap, y - gap, width + 2 * gap, height + 2 * gap, DARK, alpha)
        self.reserve((x - gap, y - gap, width + 2 * gap, height + 2 * gap))

    def add(self, other: "Canvas") -> None:
        """Add all the text and boxes of another canvas of this size."""
        self._rows += other._rows
        self._texts += other._texts
        self.graphics += other.graphics
        self.reserved += other.reserved

    def has_same_quads(self, other: "Canvas") -> bool:
        return (self.font_size, self._rows, self._texts) == (other.font_size, other._rows, other._texts)

    def quads(self) -> Floats32:
        """Return a row for each character and box, shape (n, 10).

        The columns are left, top, width, height, code point, probe, and RGBA from 0 to 255.
        """
        lengths = np.array([len(text) for text in self._texts], np.int64)
        quads = np.array(self._rows, np.float32).reshape(-1, 10).repeat(lengths, axis=0)
        quads[:, 0] += (np.arange(len(quads)) - (lengths.cumsum() - lengths).repeat(lengths)) * self.advance
        quads[:, CODE_POINT] = np.frombuffer("".join(self._texts).encode("utf-32-le", "replace"), np.uint32)
        return quads


def composed(text: str) -> str:
    """Join letters to their combining accents, which macOS keeps apart in file names, to fill one column."""
    return unicodedata.normalize("NFC", text)


class Overlay(Protocol):
    """Anything that can add itself to a frame's canvas."""

    def draw_on(self, canvas: Canvas) -> None: ...
