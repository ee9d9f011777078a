"""Text over the picture, as plain data."""

from dataclasses import dataclass
from typing import Literal

from terrain_demo.scene.statistics import Statistics

Colour = tuple[int, int, int]
BLUE, RED, GREEN, WHITE = (96, 168, 255), (255, 96, 88), (96, 240, 112), (240, 240, 240)


@dataclass(frozen=True)
class Panel:
    """Lines on a dark backing. What follows a tab in a line is set against the panel's right side."""

    place: Literal["top left", "top right", "bottom left"]
    lines: list[tuple[str, Colour]]
    least_width: float = 0.0  # in line heights, so that changing figures do not make it twitch


def statistics_panel(statistics: Statistics, triangles: int) -> Panel:
    recent, lap = statistics.recent, statistics.last_lap
    return Panel(
        "top right",
        [
            (f"K polygons/s\t{recent.triangles_a_second / 1000:,.0f}", BLUE),
            (f"frames/s\t{recent.fps:,.1f}", RED),
            (f"polygons\t{triangles:,}", RED),
            (f"lap K polygons/s\t{f'{lap.triangles_a_second / 1000:,.0f}' if lap else '-'}", GREEN),
            (f"lap frames/s\t{f'{lap.fps:,.1f}' if lap else '-'}", GREEN),
        ],
        least_width=9.5,
    )
