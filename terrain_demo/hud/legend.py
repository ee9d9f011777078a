"""The legend of a colour scale and of the contours: a small card at the foot or the side of the picture."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from terrain_demo.base.geometry import Colours
from terrain_demo.base.memory import weakly
from terrain_demo.base.units import height_unit
from terrain_demo.hud.canvas import DARK, Canvas
from terrain_demo.hud.graphics import Align, TypeStyle
from terrain_demo.terrain.colour_scale import ColourScale

INDEX_EVERY = 5  # contours from one heavy line to the next
_PAPER, _FAINT = (244, 244, 240), (205, 210, 216)
_EMS_A_SIDE, _MIN_EM = 54, 8.0  # along the picture's shorter side; pixels
# Lengths are in ems of the figures' type.
_PADDING, _MARGIN, _GAP, _ROW, _CAPITALS = 0.95, 1.4, 1.0, 1.45, 0.76
_BAR, _LYING_BAR, _UPRIGHT_BAR, _TICK = 0.95, 24.0, 11.0, 0.38
_LYING_TITLE, _UPRIGHT_TITLE = 32.0, 11.0  # at most
_SAMPLE = 1.7  # the length of a sample of a line


class Contents(NamedTuple):
    """What a legend explains besides its scale, and how it is placed."""

    interval: float  # true metres between contours, or 0
    units: str
    is_upright: bool  # at the right, since something else has the foot of the picture


class Legend:
    """The overlay. It is laid out again only when its contents or the picture's size change."""

    def __init__(self, scale: ColourScale | None) -> None:
        self._scale, self.contents = scale, Contents(0, "", False)
        self._laid_out = lru_cache(2)(weakly(self._lay_out))

    def draw_on(self, canvas: Canvas) -> None:
        canvas.add(self._laid_out(self.contents, (canvas.width, canvas.height), canvas.footer, canvas.fonts))

    def _lay_out(
        self, contents: Contents, size: tuple[int, int], footer: int, fonts: tuple[str, ...]
    ) -> Canvas:
        is_tall = size[1] > 1.2 * size[0]
        em = max(min(size) / _EMS_A_SIDE * (1.25 if is_tall else 1), _MIN_EM)
        # Setting it once, anywhere, gives its size.
        inner = _Card(Canvas(size, fonts), em, 0, 0).fill(self._scale, contents)
        width, height = (each + 2 * _PADDING * em for each in inner)
        canvas, spare, margin = Canvas(size, fonts), size[0] - width, _MARGIN * em
        if spare < 0 or height > 0.6 * size[1]:
            return canvas  # a thumbnail has no room for one
        if contents.is_upright:
            left, top = spare - min(margin, spare / 2), (size[1] - height) / 2
        else:
            left = spare / 2 if is_tall else min(margin, spare / 2)
            top = size[1] - max(margin, footer + 0.6 * em) - height
        canvas.plate((left, top, width, height), DARK, 0.82, radius=0.55 * em)
        canvas.reserve((left, top, width, height))
        _Card(canvas, em, left + _PADDING * em, top + _PADDING * em).fill(self._scale, contents)
        return canvas


class _Card:
    """Sets a legend's rows, one under another."""

    def __init__(self, canvas: Canvas, em: float, left: float, top: float) -> None:
        self._canvas, self._em, self._left, self._y, self._right = canvas, em, left, top, left
        self._figures, self._heading = TypeStyle(em, _FAINT), TypeStyle(1.05 * em, _PAPER, is_bold=True)

    def fill(self, scale: ColourScale | None, contents: Contents) -> tuple[float, float]:
        """Set all the rows, and return their width and height in pixels."""
        top, (metres, symbol) = self._y, height_unit(contents.units)
        if scale:
            unit = symbol if scale.is_height else ""
            if scale.title:
                longest = _UPRIGHT_TITLE if contents.is_upright else _LYING_TITLE
                self._title(scale.title, f" ({unit})" if unit else "", longest)
            shown = scale._replace(low=scale.low / metres, high=scale.high / metres) if unit else scale
            bar = self._upright_bar if contents.is_upright else self._lying_bar
            bar(shown, f" {unit}" if unit and not scale.title else "")
            self._y += _GAP * self._em * bool(contents.interval)
        if contents.interval:
            self._contours(contents.interval / metres, symbol, contents.is_upright)
        return self._right - self._left, self._y - top

    def _write(
        self, x: float, top: float, text: str, align: Align = "left", style: TypeStyle | None = None
    ) -> float:
        """Set text whose capitals start at `top`, and return where it ends."""
        box = self._canvas.write(x, top + _CAPITALS * self._em, text, style or self._figures, align)
        self._right = max(self._right, box.left + box.width)
        return box.left + box.width

    def _title(self, text: str, unit: str, longest: float) -> None:
        while len(text) > 1 and self._canvas.measure(text + unit, self._heading) > longest * self._em:
            text = f"{text[:-2].rstrip()}…"
        self._write(self._left, self._y, text + unit, style=self._heading)
        self._y += _ROW * self._em

    def _lying_bar(self, scale: ColourScale, unit: str) -> None:
        canvas, em, x = self._canvas, self._em, self._left
        length, under = max(_LYING_BAR * em, self._right - x), self._y + _BAR * em
        canvas.sprite(_picture(scale.colours[None]), (x, self._y, length, _BAR * em))
        top, (low, high) = under + 0.65 * em, _ends(scale, unit)
        start, end = self._write(x, top, low), x + length - canvas.measure(high, self._figures)
        self._write(x + length, top, high, "right")
        widest = max(canvas.measure(figure(each, scale), self._figures) for each in (scale.low, scale.high))
        for share, text in _round_values(scale, max(widest + _GAP * em, 3 * em) / length):
            at, half = x + share * length, canvas.measure(text, self._figures) / 2 + 0.5 * em
            if start < at - half and at + half < end:
                canvas.plate((at - 0.045 * em, under, 0.09 * em, _TICK * em), _FAINT)
                self._write(at, top, text, "centre")
        self._y = top + _CAPITALS * em

    def _upright_bar(self, scale: ColourScale, unit: str) -> None:
        canvas, em, top = self._canvas, self._em, self._y
        length, beside = _UPRIGHT_BAR * em, self._left + _BAR * em
        canvas.sprite(_picture(scale.colours[::-1, None]), (self._left, top, _BAR * em, length))
        x, (low, high), self._y = beside + 0.75 * em, _ends(scale, unit), top + length
        self._write(x, top, high)
        self._write(x, self._y - _CAPITALS * em, low)
        for share, text in _round_values(scale, 1.7 / _UPRIGHT_BAR):
            if min(share, 1 - share) * _UPRIGHT_BAR > 1.55:
                at = self._y - share * length
                canvas.plate((beside, at - 0.045 * em, _TICK * em, 0.09 * em), _FAINT)
                self._write(x, at - _CAPITALS * em / 2, text)

    def _contours(self, interval: float, symbol: str, is_upright: bool) -> None:
        em, x = self._em, self._left
        thin, heavy = (f"{float(f'{n * interval:.4g}'):,.10g} {symbol}" for n in (1, INDEX_EVERY))
        if is_upright:
            self._write(x, self._y, "Contours")
        for text, weight in ((thin if is_upright else f"Contours every {thin}", 0.085), (heavy, 0.19)):
            if is_upright:
                x, self._y = self._left, self._y + _ROW * em
            thickness = weight * max(em, 10)
            self._canvas.plate(
                (x, self._y + (_CAPITALS * em - thickness) / 2, _SAMPLE * em, thickness), _PAPER
            )
            x = self._write(x + (_SAMPLE + 0.5) * em, self._y, text) + _GAP * em
        self._y += _CAPITALS * em


def figure(value: float, scale: ColourScale) -> str:
    """Return a value on a scale, with only the digits that tell it from the others."""
    span, largest = scale.high - scale.low, max(abs(scale.low), abs(scale.high))
    decimals = max(2 - math.floor(math.log10(span)), 0)
    if decimals > 7 or largest >= 1e9:
        digits = 3 + max(math.floor(math.log10(largest / span)), 0)
        text = f"{value if abs(value) > 1e-9 * span else 0:.{digits}g}"
    else:
        text = f"{round(value, decimals) + 0.0:,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
    return text.replace("-", "\N{MINUS SIGN}")


def _ends(scale: ColourScale, unit: str) -> tuple[str, str]:
    under, over = scale.is_exceeded
    return "≤ " * under + figure(scale.low, scale), "≥ " * over + figure(scale.high, scale) + unit


def _round_values(scale: ColourScale, least_share: float) -> list[tuple[float, str]]:
    """Return the place, from 0 to 1, and the text of round values that are at least `least_share` apart."""
    span = scale.high - scale.low
    power = 10.0 ** math.floor(math.log10(least_share * span))
    step = next((n * power for n in (1, 2, 5) if n * power >= least_share * span), 10 * power)
    values = (n * step for n in range(math.floor(scale.low / step) + 1, math.ceil(scale.high / step)))
    return [((each - scale.low) / span, figure(each, scale)) for each in values]


def _picture(colours: Colours) -> Image.Image:
    return Image.fromarray(np.ascontiguousarray(colours)).convert("RGBA")
