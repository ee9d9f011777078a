"""The legend of a colour scale and of the contours: a small card at the foot of the picture."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from terrain_demo.base.units import height_unit
from terrain_demo.hud.canvas import DARK, Canvas
from terrain_demo.hud.graphics import Align, TypeStyle
from terrain_demo.terrain.colour_scale import ColourScale

INDEX_EVERY = 5  # contours from one heavy line to the next
_PAPER, _FAINT = (244, 244, 240), (205, 210, 216)
# Lengths are in ems of the figures' type.
_WIDTH, _MAX_WIDTH, _PADDING, _MARGIN, _BAR, _GAP = 24.0, 32.0, 0.95, 1.4, 0.95, 1.0
_EMS_A_SIDE, _MIN_EM = 54, 8.0  # along the picture's shorter side; pixels
_TITLE_ROW, _SCALE_ROWS, _CONTOUR_ROW, _BETWEEN = 1.45, 2.4, 0.8, 1.05
_SAMPLE = 1.7  # the length of a sample of a line


class Contents(NamedTuple):
    """What a legend explains, and how it is placed."""

    interval: float  # true metres between contours, or 0
    units: str
    is_at_top: bool  # since something else has the foot of the picture


class Legend:
    """The overlay. It is laid out again only when its contents or the picture's size change."""

    def __init__(self, scale: ColourScale | None) -> None:
        self._scale, self.contents = scale, Contents(0, "", False)
        self._bar = scale and Image.fromarray(np.repeat(scale.colours[None], 2, axis=0)).convert("RGBA")
        self._laid_out = lru_cache(2)(self._lay_out)

    def draw_on(self, canvas: Canvas) -> None:
        canvas.add(self._laid_out(self.contents, (canvas.width, canvas.height), canvas.footer, canvas.fonts))

    def _lay_out(
        self, contents: Contents, size: tuple[int, int], footer: int, fonts: tuple[str, ...]
    ) -> Canvas:
        canvas, scale = Canvas(size, fonts), self._scale
        is_tall = size[1] > 1.2 * size[0]
        em = max(min(size) / _EMS_A_SIDE * (1.25 if is_tall else 1), _MIN_EM)
        figures, heading = TypeStyle(em, _FAINT), TypeStyle(1.05 * em, _PAPER, is_bold=True)
        metres, symbol = height_unit(contents.units)
        title = (
            f"{scale.title} ({symbol})"
            if scale and scale.title and scale.is_height
            else scale and scale.title
        )
        lines = _contour_texts(contents.interval / metres, symbol) if contents.interval else []

        # The card is as wide as its longest row, within limits.
        lines_width = sum(canvas.measure(text, figures) + (_SAMPLE + 0.5 + _GAP) * em for text in lines)
        title_width = min(canvas.measure(title or "", heading), _MAX_WIDTH * em)
        width = max(_WIDTH * em if scale else 0, title_width, lines_width - _GAP * em)
        rows = _TITLE_ROW * bool(title) + _SCALE_ROWS * bool(scale) + _CONTOUR_ROW * bool(lines)
        padding, margin = _PADDING * em, _MARGIN * em
        card = width + 2 * padding, (rows + _BETWEEN * bool(scale and lines)) * em + 2 * padding
        if card[0] > size[0] or card[1] > size[1] / 2:
            return canvas  # a thumbnail has no room for one
        spare = size[0] - card[0]
        left = spare / 2 if is_tall else min(margin, spare / 2)
        top = margin if contents.is_at_top else size[1] - max(margin, footer + 0.6 * em) - card[1]
        canvas.plate((left, top, *card), DARK, 0.7, radius=0.55 * em)
        canvas.reserve((left, top, *card))

        x, y = left + padding, top + padding
        if title:
            canvas.write(x, y + 0.8 * em, _shortened(canvas, title, heading, width), heading)
            y += _TITLE_ROW * em
        if scale and self._bar:
            canvas.sprite(self._bar, (x, y, width, _BAR * em))
            unit = (metres, "" if title else f" {symbol}") if scale.is_height else (1.0, "")
            _write_ticks(canvas, scale, unit, (x, y + _BAR * em), width, figures)
            y += (_SCALE_ROWS + _BETWEEN) * em
        for text, weight in zip(lines, (0.085, 0.19), strict=False):
            thickness = max(weight * em, 10 * weight)
            canvas.plate((x, y + 0.38 * em - thickness / 2, _SAMPLE * em, thickness), _PAPER)
            x += (_SAMPLE + 0.5) * em
            x += canvas.write(x, y + 0.75 * em, text, figures).width + _GAP * em
        return canvas


def _contour_texts(interval: float, symbol: str) -> list[str]:
    thin, heavy = (f"{float(f'{each:.4g}'):,.10g} {symbol}" for each in (interval, INDEX_EVERY * interval))
    return [f"Contours every {thin}", heavy]


def _shortened(canvas: Canvas, text: str, style: TypeStyle, width: float) -> str:
    while len(text) > 1 and canvas.measure(text, style) > width + 0.01:
        text = f"{text[:-2].rstrip()}…"
    return text


def _write_ticks(
    canvas: Canvas,
    scale: ColourScale,
    unit: tuple[float, str],
    corner: tuple[float, float],
    width: float,
    style: TypeStyle,
) -> None:
    """Label both ends of the bar from its lower left corner, and the round values between that have room."""
    (x, y), em = corner, style.size
    low, high = scale.low / unit[0], scale.high / unit[0]
    baseline, (under, over) = y + 1.4 * em, scale.is_exceeded
    ends: list[tuple[float, str, Align]] = [
        (x, "≤ " * under + figure(low, low, high), "left"),
        (x + width, "≥ " * over + figure(high, low, high) + unit[1], "right"),
    ]
    first, last = (canvas.write(at, baseline, text, style, align) for at, text, align in ends)
    widest = max(canvas.measure(figure(each, low, high), style) for each in (low, high))
    step = _round_step((high - low) * max(widest + _GAP * em, 3 * em) / width)
    for value in step * np.arange(math.floor(low / step) + 1, math.ceil(high / step)):
        at, text = x + width * (value - low) / (high - low), figure(value, low, high)
        half = canvas.measure(text, style) / 2 + 0.5 * em
        if first.left + first.width < at - half and at + half < last.left:
            canvas.plate((at - 0.045 * em, y, 0.09 * em, 0.38 * em), _FAINT)
            canvas.write(at, baseline, text, style, "centre")


def figure(value: float, low: float, high: float) -> str:
    """Return a value on a scale from `low` to `high`, with only the digits that tell it from the others."""
    decimals = max(2 - math.floor(math.log10(high - low)), 0)
    if decimals > 7 or max(abs(low), abs(high)) >= 1e9:
        digits = 3 + max(math.floor(math.log10(max(abs(low), abs(high)) / (high - low))), 0)
        text = f"{value if abs(value) > 1e-9 * (high - low) else 0:.{digits}g}"
    else:
        text = f"{round(value, decimals) + 0.0:,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
    return text.replace("-", "\N{MINUS SIGN}")


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(digit * power for digit in (1, 2, 2.5, 5, 10) if digit * power >= least)
