"""The time of each recent frame, with what the last one asked of the GPU and of the caches."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from terrain_demo.overlay.canvas import BLUE, GREEN, GREY, WHITE, Canvas
from terrain_demo.scene.statistics import HISTORY

_COLUMNS, _PLOT_LINES = 30, 4


@dataclass(frozen=True)
class Graph:
    history: Sequence[tuple[float, float]]  # seconds: each whole frame, and our own work in it
    figures: dict[str, str]

    def draw_on(self, canvas: Canvas) -> None:
        line, width, plot = canvas.line, _COLUMNS * canvas.advance, _PLOT_LINES * canvas.line
        height = plot + (len(self.figures) + 2) * line
        x, y = canvas.width - width - line, canvas.height - height - line
        canvas.backing(x, y, width, height)
        times = 1000 * np.reshape(self.history, (-1, 2))
        top = 2.0 ** math.ceil(math.log2(times.max(initial=1)))
        lefts = x + width * (1 - np.arange(len(times), 0, -1) / HISTORY)
        for bars, colour in zip(np.maximum(times.T * plot / top, 1), (GREEN, BLUE), strict=True):
            canvas.boxes(np.column_stack([lefts, y + plot - bars, bars * 0 + width / HISTORY, bars]), colour)
        canvas.box(x, y, width, 1, GREY)
        canvas.text(x, y, f"{top:g} ms", WHITE)

        frame, ours = (f"{each:.1f} ms" for each in times[-1]) if len(times) else ("-", "-")
        rows = [("frame", frame, GREEN), ("our own work", ours, BLUE)]
        for index, (name, value, colour) in enumerate(
            rows + [(*each, WHITE) for each in self.figures.items()]
        ):
            canvas.text(x, y + plot + (index + 0.2) * line, name.ljust(_COLUMNS - len(value)) + value, colour)
