"""The menu's look: a row for each setting, with a slider or a list, and where each part lies on screen."""

from dataclasses import dataclass
from functools import lru_cache
from textwrap import wrap
from typing import NamedTuple

from terrain_demo.hud.canvas import DARK, GREY, WHITE, YELLOW, Canvas, Colour
from terrain_demo.hud.clock import draw_knob, draw_strip

_LABEL_COLUMNS, _VALUE_COLUMNS = 15, 12
_MIN_COLUMNS, _MAX_COLUMNS = 38, 49
_NOTICE_LINES = 4  # left free below the menu
_WIDTH_SHARE = 0.45  # of the picture, which the menu keeps within if it can
_ROOMY_LINES = 30  # a picture that is this high also has room for a setting's help
_MAX_LISTED = 8  # options that an open list shows at once
_TRACK, _RAISED = (70, 78, 92), (30, 36, 48)
_HINT = "↑↓ choose   ←→ change   Esc closes"


class SliderRow(NamedTuple):
    """A slider. `part` and `zero` run from 0 at its left end to 1 at its right."""

    label: str
    value: str
    part: float
    zero: float = 0.0  # the track is filled from here to the knob
    colours: tuple[Colour, ...] = ()  # of the track, in place of that filling


class ListRow(NamedTuple):
    """A choice of one from some options."""

    label: str
    options: tuple[str, ...]
    chosen: int


class Box(NamedTuple):
    """A rectangle in pixels from the top left."""

    x: int
    y: int
    width: int
    height: int

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height


class Layout:
    """Where the parts of a menu of some rows lie in a picture."""

    def __init__(self, size: tuple[int, int], rows: int) -> None:
        canvas = Canvas(size)
        line, advance, self._height = canvas.line, canvas.advance, canvas.height
        self.is_roomy = canvas.height >= _ROOMY_LINES * line
        self.pitch, self.margin = line * (14 if self.is_roomy else 11) // 10, advance * (1 + self.is_roomy)
        fitting = max((canvas.width - line - 2 * self.margin) // advance, 10)
        wanted = min(max(int(_WIDTH_SHARE * canvas.width) // advance - 4, _MIN_COLUMNS), _MAX_COLUMNS)
        self.columns, self._top = min(wanted, fitting), line // 2
        self._advance = advance
        # In a picture that is too narrow for the menu, labels and values are cut short.
        self.label_width = advance * (_LABEL_COLUMNS * min(fitting, _MIN_COLUMNS) // _MIN_COLUMNS)
        self._value_width = advance * (_VALUE_COLUMNS * min(fitting, _MIN_COLUMNS) // _MIN_COLUMNS)
        height = rows * self.pitch + line * (5 if self.is_roomy else 2) + line // 2
        y = max(canvas.height - height - _NOTICE_LINES * line, 0)  # low, to leave the sky in view
        self.panel = Box(line // 2, y, self.columns * advance + 2 * self.margin, height)

    def row(self, index: int) -> Box:
        return Box(self.panel.x, self.panel.y + self._top + index * self.pitch, self.panel.width, self.pitch)

    def control(self, index: int) -> Box:
        """Return the part of a row that is right of its label."""
        x = self.panel.x + self.margin + self.label_width
        return Box(x, self.row(index).y, self.columns * self._advance - self.label_width, self.pitch)

    def track(self, index: int) -> Box:
        """Return the part of a slider's row that its knob travels."""
        box = self.control(index)
        return box._replace(width=box.width - self._value_width)

    def arrows(self, index: int) -> tuple[Box, Box]:
        """Return a list's buttons for the option before and the one after."""
        box, width = self.control(index), 3 * self._advance
        return box._replace(width=width), box._replace(x=box.x + box.width - width, width=width)

    def options(self, index: int, count: int, first: int) -> dict[int, Box]:
        """Return the box of each option that an open list shows, from `first`, below its row if they fit."""
        box, shown = self.control(index), range(first, min(first + _MAX_LISTED, count))
        top = max(min(box.y + box.height, self._height - len(shown) * self.pitch - self._top), 0)
        return {each: box._replace(y=top + (each - first) * self.pitch) for each in shown}


class OpenList(NamedTuple):
    """The option that is marked in an open list, and the first that it shows."""

    marked: int
    first: int = 0

    def marking(self, index: int) -> "OpenList":
        """Mark an option, and scroll as far as it takes to show it."""
        return OpenList(index, min(max(self.first, index - _MAX_LISTED + 1), index))


@dataclass(frozen=True)
class MenuView:
    """The menu at the lower left of the picture."""

    rows: tuple[SliderRow | ListRow, ...]
    selected: int
    help: str  # on the selected row
    open_list: OpenList | None = None

    def draw_on(self, canvas: Canvas) -> None:
        canvas.add(_laid_out(self, (canvas.width, canvas.height)))


@lru_cache(2)
def _laid_out(view: MenuView, size: tuple[int, int]) -> Canvas:
    canvas, layout = Canvas(size), Layout(size, len(view.rows))
    panel, line, edge = layout.panel, canvas.line, max(canvas.line // 10, 1)
    left = panel.x + layout.margin
    canvas.box(*panel, DARK, 0.86)
    canvas.reserve(panel)
    canvas.box(*layout.row(view.selected), WHITE, 0.09)
    canvas.box(*layout.row(view.selected)._replace(width=edge + 1), YELLOW)
    for index, row in enumerate(view.rows):
        accent = YELLOW if index == view.selected else WHITE
        _write(
            canvas,
            layout.row(index)._replace(x=left, width=layout.label_width),
            row.label,
            0,
            WHITE if accent is YELLOW else GREY,
        )
        if isinstance(row, SliderRow):
            _draw_slider(canvas, layout, index, row, accent)
        else:
            _draw_list(canvas, layout, index, row, accent)

    y = layout.row(len(view.rows)).y + line // 4
    has_help = layout.is_roomy and not view.open_list
    canvas.box(left, y, panel.width - 2 * layout.margin, 1, _TRACK)
    for index, text in enumerate(wrap(view.help, layout.columns, max_lines=2) if has_help else []):
        canvas.text(left, y + line // 2 + index * line, text, WHITE)
    canvas.text(left, panel.y + panel.height - line * 7 // 5, _HINT[: layout.columns], GREY)

    if view.open_list and isinstance(row := view.rows[view.selected], ListRow):
        boxes = layout.options(view.selected, len(row.options), view.open_list.first)
        top = boxes[min(boxes)]
        canvas.box(top.x - 1, top.y - 1, top.width + 2, len(boxes) * top.height + 2, _TRACK)
        for index, box in boxes.items():
            is_marked = index == view.open_list.marked
            canvas.box(*box, YELLOW if is_marked else _RAISED)
            text = f" {'●' if index == row.chosen else ' '} {row.options[index]}"
            _write(canvas, box, text, 0, DARK if is_marked else WHITE)
            if index == max(boxes) < len(row.options) - 1 or index == min(boxes) > 0:
                _write(canvas, box, "▼ " if index == max(boxes) else "▲ ", 1, DARK if is_marked else GREY)
    return canvas


def _draw_slider(canvas: Canvas, layout: Layout, index: int, row: SliderRow, accent: Colour) -> None:
    x, y, width, height = layout.track(index)
    middle, half = y + height // 2, max(canvas.line // (5 if row.colours else 10), 1)
    if row.colours:
        draw_strip(canvas, x, middle - half, width, 2 * half, row.colours)
    else:
        start, end = sorted((round(row.zero * width), round(row.part * width)))
        canvas.box(x, middle - half, width, 2 * half, _TRACK)
        canvas.box(x + start, middle - half, end - start, 2 * half, accent if accent is YELLOW else GREY)
    draw_knob(canvas, x + row.part * width, middle, accent)
    _write(canvas, layout.control(index), row.value, 1, accent)


def _draw_list(canvas: Canvas, layout: Layout, index: int, row: ListRow, accent: Colour) -> None:
    box, gap = layout.control(index), max(canvas.line // 7, 1)
    before, after = layout.arrows(index)
    canvas.box(box.x, box.y + gap, box.width, box.height - 2 * gap, WHITE, 0.08)
    _write(canvas, before, "◀", 0.5, GREY)
    _write(canvas, after, "▶", 0.5, GREY)
    between = box._replace(x=before.x + before.width, width=box.width - 2 * before.width)
    _write(canvas, between, row.options[row.chosen], 0.5, accent)


def _write(canvas: Canvas, box: Box, text: str, side: float, colour: Colour) -> None:
    """Write a line that is cut to fit a box: at its left for a `side` of 0, and at its right for 1."""
    columns = max(box.width // canvas.advance, 1)
    text = text if len(text) <= columns else text[: columns - 1] + "…"
    x = box.x + side * (box.width - len(text) * canvas.advance)
    canvas.text(x, box.y + (box.height - canvas.line) // 2, text, colour)
