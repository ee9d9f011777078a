"""The frame-time graph, with the last frame's draw calls and cache use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from terrain_demo.base.stopwatch import STAGES
from terrain_demo.hud.canvas import BLUE, GREEN, GREY, RED, WHITE, YELLOW, Canvas
from terrain_demo.hud.statistics import HISTORY

_COLUMNS, _PLOT_LINES = 32, 4  # characters wide, and lines high
_STAGE_COLOURS = (WHITE, (200, 130, 255), YELLOW, BLUE, (255, 160, 70), (255, 150, 200), RED, (70, 220, 220))


@dataclass(frozen=True)
class Graph:
    """A bar for each recent frame, with its stages stacked in it, over their mean times."""

    history: Sequence[tuple[float, ...]]  # seconds: each frame, and then each of its STAGES
    figures: dict[str, str]  # labels and values to list under the graph

    def draw_on(self, canvas: Canvas) -> None:
        line, width, plot_height = canvas.line, _COLUMNS * canvas.advance, _PLOT_LINES * canvas.line
        height = plot_height + (len(self.figures) + 1 + len(STAGES) // 2) * line
        x, y = canvas.width - width - line, canvas.height - canvas.footer - height - line
        canvas.backing(x, y, width, height)
        times = 1000 * np.reshape(self.history, (-1, 1 + len(STAGES)))
        full_scale = 2.0 ** math.ceil(math.log2(times.max(initial=1)))
        lefts = x + width * (1 - np.arange(len(times), 0, -1) / HISTORY)
        heights = times * plot_height / full_scale
        # Each stage's bar starts from the bottom, and the stages before it are drawn over its lower part.
        tops = np.column_stack([np.maximum(heights[:, 0], 1), heights[:, 1:].cumsum(axis=1)[:, ::-1]])
        for bars, colour in zip(tops.clip(0, plot_height).T, (GREEN, *_STAGE_COLOURS[::-1]), strict=True):
            canvas.boxes(
                np.column_stack([lefts, y + plot_height - bars, bars * 0 + width / HISTORY, bars]), colour
            )
        canvas.box(x, y, width, 1, GREY)
        canvas.text(x, y, f"{full_scale:g} ms", WHITE)

        frame, *stages = times.mean(axis=0).tolist() if len(times) else [0.0] * (1 + len(STAGES))
        top, half = y + plot_height + 0.2 * line, _COLUMNS // 2
        canvas.text(x, top, _spread("frame", f"{frame:.1f} ms", _COLUMNS), GREEN)
        for index, (name, milliseconds, colour) in enumerate(
            zip(STAGES, stages, _STAGE_COLOURS, strict=True)
        ):
            column, row = divmod(index, len(STAGES) // 2)
            left = x + column * (half + 1) * canvas.advance
            canvas.text(left, top + (1 + row) * line, _spread(name, f"{milliseconds:.2f}", half - 1), colour)
        for row, figure in enumerate(self.figures.items(), 1 + len(STAGES) // 2):
            canvas.text(x, top + row * line, _spread(*figure, _COLUMNS), WHITE)


def _spread(name: str, value: str, columns: int) -> str:
    return name.ljust(columns - len(value)) + value
