"""Working the menu by keys, a gamepad or the mouse. Positions are pixels from the picture's top left."""

from terrain_demo.app.menu_items import Options, Slider
from terrain_demo.hud.canvas import Overlay
from terrain_demo.hud.menu import Layout, MenuView, OpenList


class Menu:
    """Which row is selected, and whether its list is open or its slider is held."""

    def __init__(self) -> None:
        self.items: list[Slider | Options] = []
        self.is_open = self._is_dragging = False
        self._selected = 0
        self._list: OpenList | None = None

    def toggle(self) -> None:
        self.is_open, self._is_dragging = not self.is_open, False
        self.refresh()

    def refresh(self) -> None:
        self._list = None
        for item in self.items if self.is_open else ():
            item.refresh()

    def overlays(self) -> list[Overlay]:
        if not self.is_open:
            return []
        rows = tuple(item.row() for item in self.items)
        return [MenuView(rows, self._selected, self._item.help, self._list)]

    @property
    def has_open_list(self) -> bool:
        return self._list is not None

    def move(self, right: int, down: int, is_repeat: bool = False) -> None:
        """Act on an arrow: up and down choose a row or an option, and left and right change a value."""
        item = self._item
        if self._list and isinstance(item, Options):
            self._list = self._list.marking((self._list.marked + down) % len(item.options))
        elif down and not self._is_dragging:
            self._selected = (self._selected + down) % len(self.items)
        elif right and (isinstance(item, Slider) or not is_repeat):  # an option can be slow to load
            item.nudge(right)

    def accept(self) -> None:
        """Open the selected row's list, or choose the option that is marked in it."""
        if isinstance(item := self._item, Options):
            if self._list:
                item.choose(self._list.marked)
            self._list = None if self._list else OpenList(0).marking(item.chosen)

    def close_list(self) -> None:
        self._list = None

    def point(self, x: float, y: float, size: tuple[int, int]) -> bool:
        """Follow the mouse in a picture of this size. Return whether it is on a row, or on an open list."""
        layout, item = Layout(size, len(self.items)), self._item
        if self._is_dragging and isinstance(item, Slider):
            track = layout.track(self._selected)
            item.slide((x - track.x) / track.width)
            return True
        if self._list and isinstance(item, Options):
            boxes = layout.options(self._selected, len(item.options), self._list.first)
        else:
            boxes = {index: layout.row(index) for index in range(len(self.items))}
        under = next((index for index, box in boxes.items() if box.holds(x, y)), None)
        if under is not None and self._list:
            self._list = self._list.marking(under)
        elif under is not None:
            self._selected = under
        return under is not None

    def press(self, x: float, y: float, size: tuple[int, int]) -> None:
        """Act on a click: take hold of a slider, step or open a list, or choose from the open one."""
        self.release()
        is_on_it, layout = self.point(x, y, size), Layout(size, len(self.items))
        track, (before, after) = layout.track(self._selected), layout.arrows(self._selected)
        if not is_on_it:
            self.close_list()
        elif isinstance(self._item, Slider):
            self._is_dragging = track.x - layout.margin <= x <= track.x + track.width + layout.margin
            self.point(x, y, size)
        elif not self._list and (way := after.holds(x, y) - before.holds(x, y)):
            self._item.nudge(way)
        else:
            self.accept()

    def release(self) -> None:
        self._is_dragging = False

    def scroll(self, notches: int) -> None:
        """Turn the wheel, which moves the selected slider or the mark in an open list. Up is positive."""
        for _ in range(abs(notches)):
            way = 1 if notches > 0 else -1
            self.move(0, -way) if self._list else self.move(way, 0, is_repeat=True)

    @property
    def _item(self) -> Slider | Options:
        return self.items[self._selected]
