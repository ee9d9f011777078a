"""Lines of text on a dark backing."""

from dataclasses import dataclass
from typing import Literal

from terrain_demo.overlay.canvas import BACKING, BLUE, GREEN, RED, WHITE, Canvas, Colour
from terrain_demo.scene.statistics import Statistics

SWATCH = "■"


@dataclass(frozen=True)
class Panel:
    """What follows a tab in a line is set against the panel's right side. A swatch alone takes its colour."""

    place: Literal["top left", "top right", "top middle", "bottom left"]
    lines: list[tuple[str, Colour]]
    least_width: int = 0  # characters, so that changing figures do not make it twitch
    backing: float = BACKING

    def draw_on(self, canvas: Canvas) -> None:
        columns = max(self.least_width, *(len(text) + text.count("\t") for text, _ in self.lines))
        width, height, margin = columns * canvas.advance, len(self.lines) * canvas.line, canvas.line
        spare = canvas.width - width
        x = {"left": margin, "middle": spare // 2, "right": spare - margin}[self.place.split()[1]]
        y = canvas.height - height - margin if "bottom" in self.place else margin
        canvas.backing(x, y, width, height, self.backing)
        for index, (text, colour) in enumerate(self.lines):
            left, _, right = text.partition("\t")
            text, top = left.ljust(columns - len(right)) + right, y + index * canvas.line
            if text.startswith(SWATCH):
                canvas.text(x, top, SWATCH, colour)
                text, colour = text.replace(SWATCH, " ", 1), WHITE
            canvas.text(x, top, text, colour)


def statistics_panel(statistics: Statistics, triangles: int, more: list[tuple[str, Colour]]) -> Panel:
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
        least_width=25,
    )
