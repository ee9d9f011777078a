"""The frame-time graph, with the last frame's draw calls and cache use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from terrain_demo.hud.canvas import BLUE, GREEN, GREY, WHITE, Canvas
from terrain_demo.hud.statistics import HISTORY

_COLUMNS, _PLOT_LINES = 30, 4  # characters wide, and lines high


@dataclass(frozen=True)
class Graph:
    """A bar for each recent frame, at the bottom right. The scale is a power of two in milliseconds."""

    history: Sequence[tuple[float, float]]  # seconds: each frame, and our own CPU work in it
    figures: dict[str, str]  # labels and values to list under the graph

    def draw_on(self, canvas: Canvas) -> None:
        line, width, plot_height = canvas.line, _COLUMNS * canvas.advance, _PLOT_LINES * canvas.line
        height = plot_height + (len(self.figures) + 2) * line
        x, y = canvas.width - width - line, canvas.height - height - line
        canvas.backing(x, y, width, height)
        times = 1000 * np.reshape(self.history, (-1, 2))
        full_scale = 2.0 ** math.ceil(math.log2(times.max(initial=1)))
        lefts = x + width * (1 - np.arange(len(times), 0, -1) / HISTORY)
        for bars, colour in zip(
            np.maximum(times.T * plot_height / full_scale, 1), (GREEN, BLUE), strict=True
        ):
            canvas.boxes(
                np.column_stack([lefts, y + plot_height - bars, bars * 0 + width / HISTORY, bars]), colour
            )
        canvas.box(x, y, width, 1, GREY)
        canvas.text(x, y, f"{full_scale:g} ms", WHITE)

        frame, ours = (f"{each:.1f} ms" for each in times[-1]) if len(times) else ("-", "-")
        rows = [("frame", frame, GREEN), ("our own work", ours, BLUE)]
        for index, (name, value, colour) in enumerate(
            rows + [(*each, WHITE) for each in self.figures.items()]
        ):
            canvas.text(
                x, y + plot_height + (index + 0.2) * line, name.ljust(_COLUMNS - len(value)) + value, colour
            )
