"""Bringing what is loaded towards what is wanted, off the frame thread and within a budget.

A tile arrives with its relief. The tile goes into the tree at once, while the relief waits for its
turn to be painted, which costs the frame far more.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

import numpy as np

from terrain_demo.base.geometry import Bools, Ints
from terrain_demo.lod.quadtree import MAX_TILES, MISSING, NO_PAGE, Quadtree
from terrain_demo.lod.quantized_view import QuantizedView
from terrain_demo.lod.selection import LodSelection
from terrain_demo.lod.workers import Workers
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.tiles import PageSource, Tile

_KEPT_TILES = 520  # past this many, tiles that are not wanted are dropped
_MAX_JOBS = 32
_NEARLY_DONE = 4  # with no more than this many tiles lacking, the next most needed get their turn
_MAX_WAITING = 24  # reliefs, of 440 kB each
_OUT_OF_SIGHT, _UNWANTED = 1, 2  # as ages: see _note_use


@dataclass(frozen=True)
class PageRequest:
    """A surface page to paint into a slot of the cache."""

    key: TileKey
    slot: int
    source: PageSource
    levels: tuple[int, ...] = ()  # of the layers' textures


class Streamer:
    def __init__(self, tree: Quadtree, workers: Workers, edits_for: Callable[[TileKey], Edits]) -> None:
        self._tree, self._workers, self._edits_for = tree, workers, edits_for
        self.jobs: dict[TileKey, Future[tuple[Tile, PageSource]]] = {}
        self._waiting: dict[int, PageSource] = {}  # by row
        self._clock = 0
        self._tile_used, self._page_used = np.zeros((2, MAX_TILES), np.int64)

    def close(self) -> None:
        self._workers.close()

    def take_in(self, block: bool) -> None:
        """Put finished tiles in the tree. With `block`, wait for one first."""
        if block:
            wait(self.jobs.values(), return_when=FIRST_COMPLETED)
        for key in [key for key, job in self.jobs.items() if job.done()]:
            tile, source = self._workers.result(self.jobs.pop(key))
            self._tree.changes += 1
            self._make_room_for_tile()
            row = self._tree.add(tile)
            if row is not None:
                self._tile_used[row] = self._clock
                self._waiting[row] = source

    def outdate(self, is_touched: Callable[[TileKey], bool]) -> None:
        """Have tiles made again, and forget what is on its way for them."""
        self._tree.changes += 1
        for key in list(filter(is_touched, self.jobs)):
            self.jobs.pop(key).cancel()
        for key in filter(is_touched, self._tree.rows):
            row = self._tree.rows[key]
            self._tree.is_stale[row] = self._tree.page_is_stale[row] = True
            self._waiting.pop(row, None)

    def request_roots(self, view: QuantizedView) -> bool:
        """Start on the coarsest tiles. Returns whether all that are in range are loaded."""
        absent = [
            key
            for key in self._tree.roots(view.eye, 1.2 * view.far + view.step)
            if key not in self._tree.rows
        ]
        for key in absent:
            self._start(key)
        return not absent or not set(absent) & set(self._tree.roots(view.eye, view.far + view.step))

    def serve(
        self, selection: LodSelection, view: QuantizedView, max_pages: int, look_round: bool
    ) -> tuple[list[PageRequest], bool]:
        """Make good what `selection` lacks, most needed first.

        Returns the pages to paint, and whether the picture lacked nothing. With `look_round`, it goes on
        to what will soon be in sight, and last to what is behind.
        """
        self._note_use(selection, view)
        if not (
            look_round
            or selection.needs_page.any()
            or selection.needs_children.any()
            or selection.needs_remaking.any()
        ):
            self._trim_waiting(selection)
            return [], True
        # With every page in sight already, a tile makes do with an ancestor's.
        has_room = self._spare_pages(_OUT_OF_SIGHT) > 0
        has_slot = has_room | self._tree.is_root() | (self._tree.page[: self._tree.end] != NO_PAGE)
        urgent = selection.needs_children | selection.needs_remaking | (selection.needs_page & has_slot)
        queues = [self._by_need(urgent, selection)]
        if look_round and np.count_nonzero(selection.wanted) < MAX_TILES * 3 // 4:
            lacking = (selection.lacks_page | selection.lacks_children) & ~urgent
            for side, age in ((selection.in_sight, _OUT_OF_SIGHT), (~selection.in_sight, _UNWANTED)):
                if self._spare_pages(age) > _MAX_JOBS and len(queues[-1]) <= _NEARLY_DONE:
                    queues.append(self._by_need(lacking & side, selection))

        orders = self._pages(
            np.concatenate(queues), selection.lacks_page if look_round else selection.needs_page, max_pages
        )
        self._trim_waiting(selection)
        is_backlogged = (
            has_room and np.count_nonzero(selection.needs_page[list(self._waiting)]) > _MAX_WAITING
        )
        for rank, queue in enumerate([] if is_backlogged else queues):
            self._start_jobs(queue, selection, _MAX_JOBS >> 2 * rank)
        return orders, not urgent.any()

    def _pages(self, rows: Ints, due: Bools, most: int) -> list[PageRequest]:
        orders = []
        for row in rows[due[rows] & np.isin(rows, list(self._waiting))][:most].tolist():
            if self._tree.page[row] != NO_PAGE or self._make_room_for_page(row):
                key = self._tree.tiles[row].key
                orders.append(PageRequest(key, self._tree.give_page(row), self._waiting.pop(row)))
        return orders

    def _trim_waiting(self, selection: LodSelection) -> None:
        """A relief that is dropped is simply sent for again if its page comes to be needed."""
        for row in list(self._waiting):
            is_spare = len(self._waiting) > _MAX_WAITING and not selection.needs_page[row]
            if is_spare or not selection.lacks_page[row]:
                del self._waiting[row]

    def _start_jobs(self, rows: Ints, selection: LodSelection, max_jobs: int) -> None:
        tree = self._tree
        for row in rows[: max_jobs + len(self._waiting)].tolist():
            if len(self.jobs) >= max_jobs:
                break
            key = tree.tiles[row].key
            if selection.lacks_children[row]:
                for quadrant in np.flatnonzero(tree.children[row] == MISSING).tolist():
                    self._start(key.child(quadrant))
            is_due = selection.needs_page[row] or (
                selection.lacks_page[row] and not selection.lacks_children[row]
            )
            is_bare = tree.page[row] == NO_PAGE or tree.page_is_stale[row]
            if selection.needs_remaking[row] or (is_due and is_bare and row not in self._waiting):
                self._start(key)

    def _start(self, key: TileKey) -> None:
        if key not in self.jobs:
            self.jobs[key] = self._workers.start(key, self._edits_for(key))

    def _by_need(self, lacking: Bools, selection: LodSelection) -> Ints:
        """Those that look largest come first: they are the nearest, or the most overdue."""
        rows = np.flatnonzero(lacking)
        width = self._tree.width[rows]
        return rows[np.lexsort((-width, selection.distance[rows] / width))]

    def _note_use(self, selection: LodSelection, view: QuantizedView) -> None:
        """Stamp what is of use now with the clock, and what is wanted but out of sight a tick earlier."""
        tree, used = self._tree, slice(self._tree.end)
        self._clock += _UNWANTED
        is_root = tree.is_root()
        kept = selection.wanted & ~(
            is_root & (selection.distance > 3 * view.far) & (tree.land.samples is None)
        )
        # A tile is of use while its parent is in sight, since siblings are only drawn together.
        tile_seen = is_root | selection.in_sight[tree.parent[used]]
        np.copyto(self._tile_used[used], self._clock - ~tile_seen, where=kept)
        np.copyto(
            self._page_used[used],
            self._clock - ~(is_root | selection.shows_page),
            where=kept & selection.wants_page,
        )

    def _spare_pages(self, min_age: int) -> int:
        old = (self._clock - self._page_used >= min_age) & (self._tree.page != NO_PAGE)
        return self._tree.free_pages + int(np.count_nonzero(old))

    def _make_room_for_tile(self) -> None:
        tree = self._tree
        if len(tree.rows) >= _KEPT_TILES:
            leaves = tree.childless()
            oldest = leaves[self._tile_used[leaves].argsort(kind="stable")[:2]]
            min_age = _OUT_OF_SIGHT if len(tree.rows) > MAX_TILES - 64 else _UNWANTED
            for row in oldest[self._clock - self._tile_used[oldest] >= min_age].tolist():
                tree.drop(row)
                self._waiting.pop(row, None)

    def _make_room_for_page(self, row: int) -> bool:
        tree = self._tree
        if not tree.free_pages:
            holders = np.flatnonzero(tree.page != NO_PAGE)
            if tree.parent[row] == row:  # all else falls back on a root, so it spares only roots in use
                holders = holders[
                    (tree.parent[holders] != holders) | (self._page_used[holders] < self._clock)
                ]
            oldest = int(holders[self._page_used[holders].argmin()])
            if self._page_used[oldest] < self._page_used[row] or tree.parent[row] == row:
                tree.drop_page(oldest)
        return tree.free_pages > 0
