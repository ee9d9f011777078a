"""How a layer looks: what its user asks for, then what its file says, and last our own choice."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from PIL import ImageColor

from terrain_demo.base.setting_kinds import Number

Rgba = tuple[int, ...]  # sRGB and alpha, from 0 to 255

CLEAR = (0, 0, 0, 0)
MAX_WIDTH = 64.0
# One for each layer in turn. None is a colour of the ground, or the orange of a route.
_PALETTE = ("#ffe84a", "#22d3ff", "#ff3d9a", "#a97bff", "#ffffff", "#ff4433", "#3dffb0", "#3d7bff")
_DARK_OUTLINE, _PALE_OUTLINE = (20, 16, 24, 190), (255, 255, 255, 235)
_FEW, _MANY = 300, 30_000  # shapes in a layer; between the two, its lines and dots grow finer


class Style(NamedTuple):
    """Any part may be left open. Widths are in pixels of a picture whose smaller side has 720."""

    colour: Rgba | None = None
    width: float | None = None  # of lines, and of the edges of areas
    size: float | None = None  # of dots
    outline: Rgba | None = None  # round lines and dots
    opacity: float | None = None  # of lines and dots
    fill: Rgba | None = None
    fill_opacity: float | None = None

    def over(self, under: "Style") -> "Style":
        """Return this style, with what it leaves open taken from another. A colour is the fill's too."""
        under = under._replace(fill=None) if self.colour and under.fill != CLEAR else under
        values: list[Any] = [
            theirs if ours is None else ours for ours, theirs in zip(self, under, strict=True)
        ]
        return Style(*values)


class Look(NamedTuple):
    """A style with nothing left open, for one kind of shape."""

    colour: Rgba
    width: float
    outline: Rgba
    outline_width: float
    fill: Rgba


def look_of(style: Style, number: int, count: int, is_dot: bool) -> Look:
    """Return the look of a shape in the layer of this number, which has `count` shapes."""
    boldness = (_FEW / min(max(count, _FEW), _MANY)) ** 0.2  # from 1 to 0.4
    colour = (
        style.colour or (style.fill != CLEAR and style.fill) or parse_colour(_PALETTE[number % len(_PALETTE)])
    )
    given, usual = (style.size, 9.0) if is_dot else (style.width, 3.5)
    width = usual * boldness if given is None else given
    brightness = 0.3 * colour[0] + 0.6 * colour[1] + 0.1 * colour[2]
    outline = style.outline or (_PALE_OUTLINE if brightness < (190 if is_dot else 60) else _DARK_OUTLINE)
    opacity = 1.0 if style.opacity is None else style.opacity
    fill, fill_opacity = style.fill or (*colour[:3], 255), style.fill_opacity
    if fill_opacity is None:
        fill_opacity = 0.15 if fill[3] == 255 else 1.0
    return Look(
        _faded(colour, opacity),
        width,
        _faded(outline, opacity * colour[3] / 255),
        (1.8 if is_dot else 1.2) * boldness**1.5 * (outline[3] > 0),
        _faded(fill, fill_opacity),
    )


def parse_colour(text: str) -> Rgba:
    """Return a colour as CSS writes it, with or without the #, or "none". Raise ValueError for other text."""
    text = text.strip().lower()
    if text in ("none", "transparent"):
        return CLEAR
    try:
        return (*(min(each, 255) for each in ImageColor.getrgb(text)), 255)[:4]
    except ValueError:
        return (*ImageColor.getrgb(f"#{text}"), 255)[:4]


_COLOUR = parse_colour, 'a colour such as red or "#ff8800", or none'
_WIDTH, _SHARE = ((each.parse, each.allowed) for each in (Number(0, MAX_WIDTH), Number(0, 1)))
# Each part's parser, and what it takes.
STYLE_KEYS: dict[str, tuple[Callable[[str], Any], str]] = {
    **dict.fromkeys(("colour", "outline", "fill"), _COLOUR),
    **dict.fromkeys(("width", "size"), _WIDTH),
    **dict.fromkeys(("opacity", "fill_opacity"), _SHARE),
}


@lru_cache(4096)
def own_style(**texts: str | None) -> Style:
    """Return the style that a file gives a shape. What cannot be read is left open."""
    parts = {}
    for name, text in texts.items():
        with suppress(ValueError):
            parts[name] = STYLE_KEYS[name][0](text) if text else None
    return Style(**parts)


def _faded(colour: Rgba, opacity: float) -> Rgba:
    return *colour[:3], round(colour[3] * opacity)
