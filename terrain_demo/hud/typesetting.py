"""Breaks a line of proportional type into words, and finds a font and a place for each.

Pillow kerns and shapes a word as a whole. Each digit is a word of its own, in a place of a fixed width, so
a figure that changes neither shifts nor needs anything new to be drawn. Lengths are in ems.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from PIL import ImageFont

from terrain_demo.base.errors import say
from terrain_demo.hud.font import bundled_font
from terrain_demo.hud.font_choice import JOINERS, font_with, is_ornament, noto_font, sized_font

CAP_HEIGHT, DESCENT = 0.73, 0.24  # above and below the baseline
DIGITS = "0123456789"
MAX_CHARACTERS = 200  # in a line
_MEASURING_SIZE = 512  # pixels; large, so that hinting does not change a width
_WORDS = re.compile(r"[0-9]| |[^0-9 ]+")
_PILED_MARKS = re.compile(r"([\u0300-\u036f]{3})[\u0300-\u036f]+")  # which would climb over other text
_INDIC = "\u0900", "\u0dff"  # these scripts cannot be read unless they are shaped

_told: set[str] = set()  # each thing that is lacking is reported once


class Word(NamedTuple):
    """Text that is drawn as one picture."""

    text: str
    font: str  # a file


class Line(NamedTuple):
    """Words from left to right, each with the distance to its start."""

    words: tuple[tuple[Word, float], ...]
    width: float


@lru_cache(4096)
def set_line(text: str, is_bold: bool = False, fonts: tuple[str, ...] = ()) -> Line:
    """Lay out text in the first of `fonts` that has its characters, or else in DejaVu Sans.

    What no font has is drawn as boxes, and a message says what to do about that.
    """
    fonts = _with_bundled(fonts, is_bold)
    if not (text.isascii() and text.isprintable() and len(text) <= MAX_CHARACTERS):
        _check(text := _cleaned(text, fonts), fonts)
    # Only Pillow knows the order of the words in a line that runs from right to left.
    parts = [text] if _is_right_to_left(text) else _WORDS.findall(text)
    words, x = [], 0.0
    for part in parts:
        for word, indent, width in _set_part(part, fonts):
            if word.text != " ":
                words.append((word, x + indent))
            x += width
    return Line(tuple(words), x)


@lru_cache(4096)
def settable(text: str, fonts: tuple[str, ...] = ()) -> str:
    """Return a name as one tidy line. If it could not be read, say why and return ""."""
    fonts = _with_bundled(fonts, False)
    text = " ".join(_cleaned(text, fonts).split())
    return text if _check(text, fonts) else ""


def _with_bundled(fonts: tuple[str, ...], is_bold: bool) -> tuple[str, ...]:
    regular = bundled_font("DejaVuSans")  # which has a few more letters than the bold
    return (*fonts, bundled_font("DejaVuSans-Bold"), regular) if is_bold else (*fonts, regular)


def _cleaned(text: str, fonts: tuple[str, ...]) -> str:
    """Join accents, and drop control and direction codes, and any emoji that the fonts lack."""
    text = re.sub(r"\s", " ", unicodedata.normalize("NFC", text[: 4 * MAX_CHARACTERS]))
    text = re.sub("[\ufe00-\ufe0f]", "", text)  # these ask for the coloured form of a sign
    kept = (
        each
        for each in _PILED_MARKS.sub(r"\1", text)
        if (each in JOINERS or unicodedata.category(each)[0] != "C")
        and not (is_ornament(each) and not font_with(each, fonts))
    )
    return "".join(kept).strip(JOINERS)[:MAX_CHARACTERS]


def _check(text: str, fonts: tuple[str, ...]) -> bool:
    """Return whether text can be set so that it can be read."""
    if text.isascii():
        return True
    if lacking := next((each for each in text if not font_with(each, fonts)), None):
        advice = (
            f"needs a font that has {lacking} (U+{ord(lacking):04X}). Give one with --set FONT=FILE, "
            f"such as {noto_font(lacking)} from the free Noto family."
        )
    elif not _can_shape() and (
        _is_right_to_left(text) or any(_INDIC[0] <= each <= _INDIC[1] for each in text)
    ):
        advice = "needs shaping, which Pillow does only if the FriBiDi library is installed."
    else:
        return True
    if (cause := noto_font(lacking) if lacking else "shaping") not in _told:
        _told.add(cause)
        say(f'the name "{text:.60}" {advice}')
    return False


def _is_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)


def _can_shape() -> bool:
    return sized_font(bundled_font("DejaVuSans"), _MEASURING_SIZE).layout_engine == ImageFont.Layout.RAQM


@lru_cache(4096)
def _set_part(text: str, fonts: tuple[str, ...]) -> tuple[tuple[Word, float, float], ...]:
    """Return a word for each font that the text needs, with its indent and the width of its place."""
    if whole := font_with(text, fonts):
        words = [Word(text, whole)]
    else:
        runs = groupby(text, lambda character: font_with(character, fonts) or fonts[-1])
        words = [Word("".join(run), font) for font, run in runs]
        words = words[::-1] if _is_right_to_left(text) else words
    if len(text) == 1 and text in DIGITS:
        place = max(_width(Word(digit, words[0].font)) for digit in DIGITS)
        return ((words[0], (place - _width(words[0])) / 2, place),)
    return tuple((piece, 0.0, width) for word in words for piece, width in _kerned(word))


def _kerned(word: Word) -> list[tuple[Word, float]]:
    """Return the pieces of a word and their advances. It is one piece, unless Pillow fails to kern it."""
    pieces, start = [], 0
    for end, (first, second) in enumerate(pairwise(word.text) if _lost_kerning() else (), 1):
        if kerning := _lost_kerning() * _kerning(first, second, word.font):
            piece, start = Word(word.text[start:end], word.font), end
            pieces.append((piece, _width(piece) + kerning))
    last = Word(word.text[start:], word.font)
    return [*pieces, (last, _width(last))]


@cache
def _lost_kerning() -> int:
    """Without Raqm, Pillow applies only a 64th of each pair's kerning. Return the factor that mends that."""
    return 64 if abs(_kerning("A", "V", bundled_font("DejaVuSans"))) < 0.01 else 0


def _kerning(first: str, second: str, font: str) -> float:
    return _width(Word(first + second, font)) - _width(Word(first, font)) - _width(Word(second, font))


@lru_cache(4096)
def _width(word: Word) -> float:
    return sized_font(word.font, _MEASURING_SIZE).getlength(word.text) / _MEASURING_SIZE
