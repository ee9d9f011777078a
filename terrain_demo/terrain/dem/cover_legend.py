"""What the codes, colours or channels of a cover raster mean."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError

# The shares of a piece of ground, each from 0 to 1. They add up to 1 where the raster has data.
KINDS = ("forest", "scrub", "grass", "fields", "town", "rock", "sand", "dirt", "snow", "marsh", "water")
SHARES = np.dtype([(kind, "f4") for kind in KINDS], align=True)
LEFT_TO_BIOME = "auto"
CHANNELS = ("red", "green", "blue", "alpha")
GREY = "white"  # the one channel of a mask
NO_DATA = 65535  # the highest code

Mixture = str | Mapping[str, float]  # one of KINDS or LEFT_TO_BIOME, or the shares of several
Colour = tuple[int, int, int]


class Legend(NamedTuple):
    """A world file's own meanings. At most one of these is not empty."""

    codes: Mapping[int, str] = {}
    colours: Mapping[Colour, str] = {}
    channels: Mapping[str, str] = {}


_LICHEN = {"grass": 0.6, "rock": 0.4}
_UNCLASSIFIED = dict.fromkeys((0, 127, 250, 255, NO_DATA), LEFT_TO_BIOME)
SCHEMES: dict[str, dict[int, Mixture]] = {
    "WorldCover": {
        10: "forest",
        20: "scrub",
        30: "grass",
        40: "fields",
        50: "town",
        60: "rock",
        70: "snow",
        80: "water",
        90: "marsh",
        95: {"forest": 0.7, "marsh": 0.3},  # mangroves
        100: _LICHEN,
    },
    "NLCD": {
        11: "water",
        12: "snow",
        21: {"grass": 0.6, "dirt": 0.3, "forest": 0.1},  # developed, from parks and lanes to high intensity
        22: {"grass": 0.4, "town": 0.55, "forest": 0.05},
        23: {"grass": 0.2, "town": 0.8},
        24: "town",
        31: "rock",
        **dict.fromkeys((41, 42, 43), "forest"),
        51: {"scrub": 0.4, "grass": 0.6},  # dwarf scrub
        52: "scrub",
        **dict.fromkeys((71, 72), "grass"),
        **dict.fromkeys((73, 74), _LICHEN),
        **dict.fromkeys((81, 82), "fields"),
        90: {"forest": 0.7, "marsh": 0.3},  # woody wetlands
        95: "marsh",
    },
}
# WorldCover's own colours, for a copy of it that was saved as a picture.
_WORLDCOVER_COLOURS = "006400 ffbb22 ffff4c f096ff fa0000 b4b4b4 f0f0f0 0064c8 0096a0 00cf75 fae6a0"
_PAINTS = {
    "forest": "006400 205020 008000",
    "scrub": "808000 788c50",
    "grass": "00ff00 70c040 90ee90",
    "fields": "ffa500",
    "town": "ff00ff",
    "rock": "808080 505050 b0b0b0",
    "sand": "ffff00 e0d090",
    "dirt": "ff0000 8b4513 785030",
    "snow": "ffffff",
    "marsh": "008080",
    "water": "0000ff 3070d0 00ffff 000080",
    LEFT_TO_BIOME: "000000",
}
USUAL_CHANNELS = dict(zip(CHANNELS, ("dirt", "grass", "rock", "snow"), strict=True))
_COLOUR_TOLERANCE = 40  # of 255, as a distance in RGB: JPEG and colour profiles shift a flat colour
_MAX_LISTED = 8


def parse_colour(text: str) -> Colour | None:
    """Return the colour that is written as #rrggbb, or None if the text is not one."""
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        return None
    red, green, blue = bytes.fromhex(text[1:])
    return red, green, blue


def shares_of(mixture: Mixture) -> list[float]:
    """Return the share of each of KINDS in a mixture."""
    shares = {mixture: 1.0} if isinstance(mixture, str) else mixture
    return [shares.get(kind, 0.0) for kind in KINDS]


def meanings_of_codes(name: object, found: list[int], legend: Legend) -> tuple[dict[int, Mixture], str]:
    """Return the meaning of each code that a raster holds, and some words on where they came from."""
    others = set(found) - legend.codes.keys() - _UNCLASSIFIED.keys()
    scheme = max(SCHEMES, key=lambda each: len(others & SCHEMES[each].keys()))
    if unknown := sorted(others - SCHEMES[scheme].keys()):
        is_near = 2 * len(unknown) < len(others)
        whose = "in the legend" if legend.codes else f"{scheme}'s" if is_near else "WorldCover's or NLCD's"
        raise UserError(
            f"{name}: has codes that are not {whose}: {_listed(unknown)}. Say what they are in a world "
            f"file's `legend`, such as {{{unknown[0]}: forest}}. The kinds are {', '.join(KINDS)}."
        )
    meanings = _UNCLASSIFIED | SCHEMES[scheme] | dict(legend.codes)
    source = "the legend's codes" if legend.codes else f"{scheme}'s codes"
    return {code: meanings[code] for code in found}, source


def meanings_of_colours(
    name: object, found: list[Colour], legend: Legend
) -> tuple[dict[Colour, Mixture], str]:
    """Given an image's main colours, return the meaning of each colour to tell apart, and some words."""
    if legend.colours:
        if unknown := [each for each in found if _nearest(each, legend.colours)[1] > _COLOUR_TOLERANCE]:
            raise UserError(
                f"{name}: has colours that are not in the legend: {_listed(map(_written, unknown))}."
            )
        return dict(legend.colours), "the legend's colours"
    official = dict(zip(_parsed(_WORLDCOVER_COLOURS), SCHEMES["WorldCover"].values(), strict=True))
    if all(_nearest(each, official)[1] < 8 for each in found if any(each)):
        return official | {(0, 0, 0): LEFT_TO_BIOME}, "WorldCover's colours"
    paints = {colour: kind for kind, colours in _PAINTS.items() for colour in _parsed(colours)}
    kinds = {each: paints[_nearest(each, paints)[0]] for each in found}
    words = _listed(f"{_written(colour)} as {kind}" for colour, kind in kinds.items())
    return dict(kinds), f"flat colours ({words})"


def _nearest(colour: Colour, among: Iterable[Colour]) -> tuple[Colour, float]:
    """Return the nearest of some colours, and its distance in RGB."""
    distances = {each: float(np.linalg.norm(np.subtract(each, colour))) for each in among}
    return min(distances.items(), key=lambda each: each[1])


def _parsed(colours: str) -> list[Colour]:
    return [colour for each in colours.split() if (colour := parse_colour(f"#{each}"))]


def _written(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def _listed(items: Iterable[object]) -> str:
    words = list(map(str, items))
    more = f" and {len(words) - _MAX_LISTED} more" if len(words) > _MAX_LISTED else ""
    return ", ".join(words[:_MAX_LISTED]) + more
