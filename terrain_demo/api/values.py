"""Parses and checks the values that both the command line's options and Python's keywords take."""

import math
import re

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import WORLD_LIMIT, Floats
from terrain_demo.capture.lattice import MAX_SIDE
from terrain_demo.capture.mesh_export import MAX_TEXTURE, MIN_TEXTURE


def size(text: str) -> tuple[str, str]:
    """Split WIDTHxHEIGHT. The settings check the range of each part."""
    match = re.fullmatch(r"(\d+)[xX,](\d+)", text)
    if not match:
        raise UserError(f"{text!r:.80} is not a size such as 1280x720")
    return match[1], match[2]


def camera(text: str) -> list[str]:
    """Split a camera into its words. Only the land can tell whether X and Y are metres or degrees."""
    words = text.split(",")
    if len(words) not in (5, 6) or not _are_coordinates(words):
        raise UserError(
            f"{text!r:.200} is not X,Y,Z,HEADING,PITCH: "
            f"five numbers within {WORLD_LIMIT:,.0f}, or six with ROLL"
        )
    return words


def point(text: str) -> list[str]:
    """Split a point into its words, as for a camera."""
    words = text.split(",")
    if len(words) not in (2, 3) or not _are_coordinates(words):
        raise UserError(f"{text!r:.200} is not LAT,LON or X,Y, with perhaps a height after them")
    return words


def region(text: str) -> Floats:
    """Return a region's south-west and north-east corners in metres, shape (2, 2)."""
    values = [_number(part) for part in text.split(",")]
    if len(values) != 4 or not all(abs(value) <= WORLD_LIMIT for value in values):
        raise UserError(f"{text!r:.200} is not X0,Y0,X1,Y1: four numbers within {WORLD_LIMIT:,.0f}")
    return np.sort(np.reshape(values, (2, 2)), axis=0)


def step(text: str) -> float:
    """Return a length in metres, such as that between the samples of an export."""
    if not 0.001 <= _number(text) <= WORLD_LIMIT:
        raise UserError(f"{text!r:.80} is not a number of metres, 0.001 or more")
    return float(text)


def samples(text: str) -> int:
    """Return the number of samples along each side of an export."""
    if not (2 <= _number(text) <= MAX_SIDE and _number(text).is_integer()):
        raise UserError(f"{text!r:.80} is not a whole number from 2 to {MAX_SIDE}, such as 1025")
    return int(_number(text))


def error(text: str) -> float:
    """Return the metres that an exported mesh may be off."""
    if not 0 <= _number(text) <= WORLD_LIMIT:
        raise UserError(f"{text!r:.80} is not a number of metres, 0 or more")
    return float(text)


def texture(text: str) -> int:
    """Return the pixels along the longer side of an exported texture, or 0 for none."""
    side = _number(text)
    if not (side == 0 or (MIN_TEXTURE <= side <= MAX_TEXTURE and side.is_integer())):
        raise UserError(f"{text!r:.80} is not a number of pixels from {MIN_TEXTURE} to {MAX_TEXTURE}, or 0")
    return int(side)


def seconds(text: str) -> float:
    """Return a time on a path."""
    if not 0 <= _number(text) < math.inf:
        raise UserError(f"{text!r:.80} is not a number of seconds, 0 or more")
    return float(text)


def length(text: str) -> float:
    """Return the seconds that a film lasts."""
    if not 0.1 <= _number(text) <= 1e6:
        raise UserError(f"{text!r:.80} is not a number of seconds from 0.1 to 1,000,000")
    return float(text)


def number(text: str) -> float:
    """Return any finite number."""
    if not math.isfinite(_number(text)):
        raise UserError(f"{text!r:.80} is not a number")
    return float(text)


def whole_number(text: str) -> int:
    """Return any whole number."""
    if not _number(text).is_integer():
        raise UserError(f"{text!r:.80} is not a whole number")
    return int(_number(text))


def frames(text: str) -> int:
    """Return a number of frames."""
    if not (1 <= _number(text) <= 1_000_000 and _number(text).is_integer()):
        raise UserError(f"{text!r:.80} is not a whole number from 1 to 1,000,000")
    return int(_number(text))


def span(text: str) -> tuple[int, int]:
    """Return the first and last of a range of frames. One number is a range of one frame."""
    match = re.fullmatch(r"(\d{1,9})(?:(?:[-:,]|\.\.)(\d{1,9}))?", text)
    if not match:
        raise UserError(f"{text!r:.80} is not a range of frames such as 0-299")
    return int(match[1]), int(match[2] or match[1])


def _are_coordinates(words: list[str]) -> bool:
    """The first two may have compass letters."""
    values = (_number(word.rstrip("°NSEWnsew ") if index < 2 else word) for index, word in enumerate(words))
    return all(abs(value) <= WORLD_LIMIT for value in values)


def _number(text: str) -> float:
    """Return a number, or NaN, which fails every test of a range."""
    try:
        return float(text)
    except ValueError:
        return math.nan
