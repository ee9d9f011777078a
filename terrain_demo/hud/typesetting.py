"""Breaks a line of proportional type into words, and finds a font and a place for each.

Pillow kerns and shapes a word as a whole. Each digit is a word of its own, in a place of a fixed width, so
a figure that changes neither shifts nor needs anything new to be drawn. Lengths are in ems.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from PIL import ImageFont

from terrain_demo.hud.font import bundled_font

CAP_HEIGHT, DESCENT = 0.73, 0.24  # above and below the baseline
DIGITS = "0123456789"
MAX_CHARACTERS = 200  # in a line
_MEASURING_SIZE = 512  # pixels; large, so that hinting does not change a width
_WORDS = re.compile(r"[0-9]| |[^0-9 ]+")
_NO_SUCH_CHARACTER = "\uffff"
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # Persian and Indic spelling needs them


class Word(NamedTuple):
    """Text that is drawn as one picture."""

    text: str
    font: str  # a file


class Line(NamedTuple):
    """Words from left to right, each with the distance to its start."""

    words: tuple[tuple[Word, float], ...]
    width: float


@lru_cache(32)
def sized_font(file: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)


def printable(text: str) -> str:
    """Return text as one line, with its accents joined, and without control or direction codes."""
    spaced = re.sub(r"\s", " ", unicodedata.normalize("NFC", text[: 4 * MAX_CHARACTERS]))
    kept = (each for each in spaced if each in _JOINERS or unicodedata.category(each)[0] != "C")
    return "".join(kept)[:MAX_CHARACTERS]


@lru_cache(4096)
def set_line(text: str, is_bold: bool = False, fonts: tuple[str, ...] = ()) -> Line:
    """Lay out text in the first of `fonts` that has its characters, or else in DejaVu Sans."""
    fonts = (*fonts, bundled_font("DejaVuSans-Bold" if is_bold else "DejaVuSans"))
    text = text if text.isascii() and text.isprintable() and len(text) <= MAX_CHARACTERS else printable(text)
    # Only Pillow knows the order of the words in a line that runs from right to left.
    parts = [text] if is_right_to_left(text) else _WORDS.findall(text)
    words, x = [], 0.0
    for part in parts:
        for word, indent, width in _set_part(part, fonts):
            if word.text != " ":
                words.append((word, x + indent))
            x += width
    return Line(tuple(words), x)


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)


@lru_cache(4096)
def _set_part(text: str, fonts: tuple[str, ...]) -> tuple[tuple[Word, float, float], ...]:
    """Return a word for each font that the text needs, with its indent and the width of its place."""
    if whole := font_with(text, fonts):
        words = [Word(text, whole)]
    else:
        runs = groupby(text, lambda character: font_with(character, fonts) or fonts[-1])
        words = [Word("".join(run), font) for font, run in runs]
        words = words[::-1] if is_right_to_left(text) else words
    if len(text) == 1 and text in DIGITS:
        place = max(_width(Word(digit, words[0].font)) for digit in DIGITS)
        return ((words[0], (place - _width(words[0])) / 2, place),)
    return tuple((word, 0.0, _width(word)) for word in words)


@lru_cache(4096)
def _width(word: Word) -> float:
    return sized_font(word.font, _MEASURING_SIZE).getlength(word.text) / _MEASURING_SIZE


def font_with(text: str, fonts: tuple[str, ...]) -> str | None:
    """Return the first font that has every character of the text."""
    return next((font for font in fonts if all(_has_character(font, each) for each in text)), None)


@lru_cache(16384)
def _has_character(font: str, character: str) -> bool:
    """Pillow does not say, but it draws the same box for every character that a font lacks."""
    if character in f" {_JOINERS}" or (character.isascii() and "DejaVu" in font):
        return True
    return _ink(font, character) != _ink(font, _NO_SUCH_CHARACTER)


@lru_cache(16)
def _ink(font: str, character: str) -> bytes:
    return bytes(_unshaped_font(font).getmask(character))


@lru_cache(16)
def _unshaped_font(file: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, 16, layout_engine=ImageFont.Layout.BASIC)
