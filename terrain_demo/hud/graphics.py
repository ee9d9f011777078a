"""What a canvas holds besides the console's text: proportional type, rounded plates, and sprites."""

from typing import Literal, NamedTuple

from PIL.Image import Image

from terrain_demo.hud.typesetting import Line

Colour = tuple[int, int, int]
Align = Literal["left", "centre", "right"]


class Box(NamedTuple):
    """A rectangle in pixels from the top left."""

    left: float
    top: float
    width: float
    height: float


class TypeStyle(NamedTuple):
    """How a line of type looks. The outline and the halo together reach at most 0.3 em from the ink."""

    size: float  # pixels to the em; capitals and digits are 0.73 of it high
    colour: Colour = (255, 255, 255)
    is_bold: bool = False
    outline: float = 0.0  # the width of a crisp edge, in ems; 0.08 is a good one
    halo: float = 0.0  # the width of a soft edge beyond that, in ems; 0.25 is a good one
    edge_colour: Colour = (8, 12, 18)
    edge_opacity: float = 0.6  # a large title wants about 0.35, and a crisp outline 0.9


class Lettering(NamedTuple):
    """A line of type, and the left end of its baseline."""

    line: Line
    x: float
    y: float
    style: TypeStyle
    opacity: float
    probe: int


class Plate(NamedTuple):
    """A filled rectangle with smooth edges and round corners."""

    box: Box
    colour: Colour
    opacity: float
    radius: float  # pixels
    softness: float  # the pixels over which its edge fades
    probe: int


class Sprite(NamedTuple):
    """Part of an RGBA picture, stretched over a box."""

    picture: Image  # uploaded again only when this is a different object
    box: Box
    opacity: float
    crop: tuple[float, float, float, float]  # left, top, right and bottom, from 0 to 1
    probe: int


Graphic = Lettering | Plate | Sprite
