"""Panels of text on a dark backing, for statistics, legends, help and notices."""

from dataclasses import dataclass
from functools import lru_cache
from textwrap import wrap
from typing import Literal

from terrain_demo.hud.canvas import BACKING_OPACITY, BLUE, GREEN, RED, WHITE, Canvas, Colour
from terrain_demo.hud.statistics import Statistics

SWATCH = "■"


@dataclass(frozen=True)
class Panel:
    """Lines of coloured text at an edge of the window, wrapped to fit in it.

    Text after a tab is aligned right. In a line that starts with SWATCH, only the swatch takes the colour.
    """

    place: Literal["top left", "top right", "top middle", "bottom left"]
    lines: list[tuple[str, Colour]]
    min_columns: int = 0  # keeps the width steady while figures change
    backing: float = BACKING_OPACITY

    def __hash__(self) -> int:
        return hash(tuple(self.lines))

    def draw_on(self, canvas: Canvas) -> None:
        canvas.add(_laid_out(self, (canvas.width, canvas.height), canvas.footer))

    def lay_out(self, canvas: Canvas) -> None:
        margin = canvas.line
        max_columns = max((canvas.width - 2 * margin) // canvas.advance, 1)
        lines = self._fitted(max_columns, max_rows=max((canvas.height - margin) // canvas.line, 1))
        columns = max([min(self.min_columns, max_columns), *(_columns(text) for text, _ in lines)])
        width, height = columns * canvas.advance, len(lines) * canvas.line
        spare = canvas.width - width
        x = {"left": margin, "middle": spare // 2, "right": spare - margin}[self.place.split()[1]]
        y = canvas.height - canvas.footer - height - margin if "bottom" in self.place else margin
        canvas.backing(x, y, width, height, self.backing)
        for index, (text, colour) in enumerate(lines):
            left, _, right = text.partition("\t")
            text, top = left.ljust(columns - len(right)) + right, y + index * canvas.line
            if text.startswith(SWATCH):
                canvas.text(x, top, SWATCH, colour)
                text, colour = text.replace(SWATCH, " ", 1), WHITE
            canvas.text(x, top, text, colour)

    def _fitted(self, max_columns: int, max_rows: int) -> list[tuple[str, Colour]]:
        """Wrap long lines. If not all fit, keep the last of a bottom panel, or the first of a top one."""
        lines = [
            (part, colour)
            for text, colour in self.lines
            for part in (
                wrap(text, max_columns, tabsize=1, break_on_hyphens=False)
                if _columns(text) > max_columns
                else [text]
            )
        ]
        return lines[-max_rows:] if "bottom" in self.place else lines[:max_rows]


@lru_cache(16)
def _laid_out(panel: Panel, size: tuple[int, int], footer: int) -> Canvas:
    """Most panels stay the same for many frames."""
    canvas = Canvas(size)
    canvas.footer = footer
    panel.lay_out(canvas)
    return canvas


def _columns(text: str) -> int:
    """Return the width of a line in characters. A tab is at least two wide."""
    return len(text) + text.count("\t")


def statistics_panel(statistics: Statistics, triangles: int, more: list[tuple[str, Colour]]) -> Panel:
    """Return the panel of frame and triangle rates, followed by the lines in `more`."""
    recent, lap = statistics.recent, statistics.last_lap
    return Panel(
        "top right",
        [
            (f"K polygons/s\t{recent.triangles_a_second / 1000:,.0f}", BLUE),
            (f"frames/s\t{recent.fps:,.1f}", RED),
            (f"polygons\t{triangles:,}", RED),
            (f"lap K polygons/s\t{f'{lap.triangles_a_second / 1000:,.0f}' if lap else '-'}", GREEN),
            (f"lap frames/s\t{f'{lap.fps:,.1f}' if lap else '-'}", GREEN),
            *more,
        ],
        min_columns=25,
    )
