"""How a label looks: a dot on the ground, a thin stem, and a name over any height. Lengths are in ems."""

from typing import NamedTuple

from terrain_demo.base.geometry import Point
from terrain_demo.hud.canvas import DARK, Canvas
from terrain_demo.hud.graphics import Colour, TypeStyle
from terrain_demo.hud.typesetting import CAP_HEIGHT, DESCENT, set_line
from terrain_demo.world.landmarks import Kind, Landmark

_EMS_A_SIDE, _MIN_EM = 38, 9.0  # in the picture's smaller side, and pixels
_STEM, _STEM_WIDTH, _DOT, _LINE_GAP = 1.5, 0.075, 0.19, 0.1
_PEAK = "\N{BLACK UP-POINTING TRIANGLE}"


class _Look(NamedTuple):
    """The type of one kind of name. All are bold, which stays clear over any ground."""

    size: float
    colour: Colour = (255, 255, 255)


_HEIGHT, _NAMELESS = _Look(0.72, (255, 236, 190)), _Look(0.78, (255, 244, 218))
_LOOKS: dict[Kind, _Look] = {
    "waypoint": _Look(0.95),
    "summit": _Look(0.9),
    "place": _Look(0.9),
    "town": _Look(0.9, (236, 236, 236)),
    "water": _Look(0.8, (200, 232, 255)),
    "point": _Look(0.78),
}


class _Row(NamedTuple):
    """One line of a label, and how far its baseline is above the dot."""

    text: str
    look: _Look
    rise: float


class Label(NamedTuple):
    """A landmark that is ready to draw. Its box stands on its dot."""

    landmark: Landmark
    at: Point
    rows: tuple[_Row, ...]
    half_width: float
    height: float


def em_for(size: tuple[int, int]) -> float:
    """Return the pixels to the em in a picture."""
    return max(min(size) / _EMS_A_SIDE, _MIN_EM)


def label_for(landmark: Landmark, at: Point, height: str, fonts: tuple[str, ...]) -> Label:
    """Lay out a landmark's name over `height`, either of which may be empty."""
    lines = [(height, _HEIGHT) if landmark.name else (f"{_PEAK} {height}", _NAMELESS)]
    lines = lines * bool(height) + [(landmark.name, _LOOKS[landmark.kind])] * bool(landmark.name)
    rows, top = [], _STEM
    for text, look in lines:
        rows.append(_Row(text, look, top + _LINE_GAP + DESCENT * look.size))
        top = rows[-1].rise + CAP_HEIGHT * look.size
    width = max((set_line(text, True, fonts).width * look.size for text, look in lines), default=0)
    return Label(landmark, at, tuple(rows), width / 2, top)


def draw_label(canvas: Canvas, label: Label, x: float, y: float, opacity: float, probe: int) -> None:
    """Draw a label whose dot is at x and y in pixels."""
    em = em_for((canvas.width, canvas.height))
    stem, width, dot, edge = _STEM * em, _STEM_WIDTH * em, _DOT * em, 0.07 * em
    rim, has_dot = dot + edge, label.landmark.kind != "point"  # a layer draws its own, in its own colours
    canvas.plate(
        (x - width / 2 - edge, y - stem, width + 2 * edge, stem - rim), DARK, 0.3 * opacity, 0, edge, probe
    )
    canvas.plate((x - width / 2, y - stem, width, stem - rim), (255, 255, 255), 0.9 * opacity, 0, 0, probe)
    if has_dot:
        colour = _LOOKS[label.landmark.kind].colour
        canvas.plate((x - rim, y - rim, 2 * rim, 2 * rim), DARK, 0.6 * opacity, rim, 0, probe)
        canvas.plate((x - dot, y - dot, 2 * dot, 2 * dot), colour, opacity, dot, 0, probe)
    for text, look, rise in label.rows:
        style = TypeStyle(look.size * em, look.colour, True, 0.05, 0.25, edge_opacity=0.7)
        canvas.write(x, y - rise * em, text, style, "centre", opacity, probe)
