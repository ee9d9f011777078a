"""Options' values, from their text."""

import argparse
import math
import re

import numpy as np

from terrain_demo.base.geometry import WORLD_LIMIT, Floats


def size(text: str) -> tuple[str, str]:
    match = re.fullmatch(r"(\d+)[xX](\d+)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1280x720")
    return match[1], match[2]


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as LOD_ERROR=1")
    return name.strip(), value.strip().strip('"')


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def camera(text: str) -> list[str]:
    """Only the land can tell whether X and Y are metres or degrees, so the words are kept."""
    words = text.split(",")
    values = [_number(word.rstrip("°NSEWnsew ") if index < 2 else word) for index, word in enumerate(words)]
    if len(values) not in (5, 6) or not all(abs(value) <= WORLD_LIMIT for value in values):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not X,Y,Z,HEADING,PITCH: five numbers within {WORLD_LIMIT:,.0f}, or six with ROLL"
        )
    return words


def region(text: str) -> Floats:
    values = [_number(part) for part in text.split(",")]
    if len(values) != 4 or not all(abs(value) <= WORLD_LIMIT for value in values):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not X0,Y0,X1,Y1: four numbers within {WORLD_LIMIT:,.0f}"
        )
    return np.sort(np.reshape(values, (2, 2)), axis=0)


def step(text: str) -> float:
    if not 0.001 <= _number(text) <= WORLD_LIMIT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of metres, 0.001 or more")
    return float(text)


def seconds(text: str) -> float:
    if not 0 <= _number(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds, 0 or more")
    return float(text)


def frames(text: str) -> int:
    if not (1 <= _number(text) <= 1_000_000 and _number(text).is_integer()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 1,000,000")
    return int(_number(text))


def span(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})(?:(?:-|:|\.\.)(\d{1,9}))?", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a range of frames such as 0-299")
    return int(match[1]), int(match[2] or match[1])
