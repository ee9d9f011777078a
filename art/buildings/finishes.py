"""What a face is made of: one of six textures, and a tint."""

from dataclasses import dataclass

from art.patterns import Colour

METRES_PER_REPEAT = {
    "stone": 6.0,
    "slate": 4.0,
    "tile": 4.0,
    "plaster": 4.0,
    "planks": 3.0,
    "cobbles": 5.0,
    "lit_window": 4.0,
}


@dataclass(frozen=True)
class Finish:
    material: str
    tint: Colour = (1.0, 1.0, 1.0)  # linear
    scale: float = 1.0  # of the texture: shrunk, boards pass for stalks of straw


STONE = Finish("stone", (0.8, 0.78, 0.75))
WARM_STONE = Finish("stone", (0.95, 0.87, 0.76))
DRESSED_STONE = Finish("plaster", (0.6, 0.55, 0.47))
PAVING = Finish("cobbles", (0.9, 0.88, 0.85))
SLATE = Finish("slate")
LEAD = Finish("plaster", (0.15, 0.17, 0.2))
TILE = Finish("tile")
RIDGE_TILE = Finish("plaster", (0.4, 0.19, 0.11))
WHITEWASH = Finish("plaster")
GLASS = Finish("slate", (0.12, 0.13, 0.15))
DARKNESS = Finish("plaster", (0.012, 0.012, 0.012))
IRON = Finish("plaster", (0.05, 0.05, 0.055))
GREY_WOOD = Finish("planks", (0.55, 0.48, 0.4))
OAK = Finish("planks", (0.33, 0.2, 0.11))
DARK_OAK = Finish("planks", (0.14, 0.08, 0.045))
BARN_RED = Finish("planks", (0.52, 0.08, 0.055))
GREEN_PAINT = Finish("planks", (0.1, 0.28, 0.17))
WHITE_PAINT = Finish("plaster", (0.95, 0.95, 0.95))
STRAW = Finish("planks", (0.95, 0.7, 0.28), scale=0.35)
CRIMSON = Finish("plaster", (0.7, 0.025, 0.03))
GOLD = Finish("plaster", (1.0, 0.62, 0.06))
