"""Bringing what is loaded towards what is wanted, off the frame thread and within a budget."""

from concurrent.futures import FIRST_COMPLETED, Future, wait

import numpy as np

from terrain_demo.geometry import Bools, Ints, View, classify_boxes
from terrain_demo.land.ground import TileKey
from terrain_demo.land.tiles import Relief, Tile
from terrain_demo.land.workers import Workers
from terrain_demo.scene.choice import Choice
from terrain_demo.scene.draw_list import PageOrder
from terrain_demo.scene.tile_tree import MISSING, MOST_TILES, NO_PAGE, TileTree

_KEPT_TILES = 1000  # past this many, tiles that are not wanted are dropped
_SIGHT_MARGIN = 0.1  # of a tile's width: room for skirts, and for bounds that are estimates


class Streamer:
    def __init__(self, tree: TileTree, workers: Workers) -> None:
        self._tree, self._workers = tree, workers
        self._jobs: dict[TileKey, tuple[Future[tuple[Tile, Relief]], bool]] = {}
        self._clock = 0
        # When each row, and its page, was last of use. What is out of sight counts as a moment older.
        self._tile_used, self._page_used = np.zeros((2, MOST_TILES), np.int64)

    def close(self) -> None:
        self._workers.close()

    def request_roots(self, view: View) -> bool:
        """Start on the coarsest tiles. Returns whether all that are in range are loaded."""
        absent = [key for key in self._tree.roots(view.eye, 1.2 * view.far) if key not in self._tree.rows]
        for key in absent:
            self._start(key, paged=True)
        return not absent or not set(absent) & set(self._tree.roots(view.eye, view.far))

    def request(self, choice: Choice, view: View, all_matter: bool, most_jobs: int, look_round: bool) -> bool:
        """Start on what `choice` lacks, most needed first. Returns whether the picture lacks nothing.

        Tiles out of sight are fetched last, and only with `look_round`, unless `all_matter`.
        """
        tree, used = self._tree, slice(self._tree.end)
        in_sight = np.ones(tree.end, np.bool_) if all_matter else self._in_sight(view)
        in_sight |= tree.parent[used] == np.arange(tree.end)
        is_stray = (tree.parent[used] == np.arange(tree.end)) & (choice.distance > 3 * view.far)
        matters = in_sight[tree.parent[used]]  # siblings arrive together
        self._clock += 2
        now = self._clock - ~matters
        kept = choice.wanted & ~(is_stray & (tree.land.samples is None))
        np.copyto(self._tile_used[used], now, where=kept)
        np.copyto(self._page_used[used], now, where=kept & choice.wants_page)

        has_page = tree.page[used] != NO_PAGE
        lacks_page = choice.wants_page & ~has_page
        if not (lacks_page.any() or choice.lacks_children.any()):
            return True
        page_age = self._clock - self._page_used[used][has_page]
        room_for_sight = tree.free_pages + np.count_nonzero(page_age > 0) > 0
        spare_pages = tree.free_pages + np.count_nonzero(page_age > 1) - len(self._jobs)
        spare_tiles = MOST_TILES * 3 // 4 - np.count_nonzero(choice.wanted)

        urgent = (lacks_page & matters & room_for_sight) | (choice.lacks_children & in_sight)
        ordered = self._by_need(urgent, choice)
        if look_round and min(spare_pages, spare_tiles) > most_jobs:
            later = (lacks_page | choice.lacks_children) & ~urgent
            ordered = np.concatenate([ordered, self._by_need(later, choice)])
        for row in ordered[:most_jobs].tolist():
            if len(self._jobs) >= most_jobs:
                break
            key = tree.tiles[row].key
            if lacks_page[row]:
                self._start(key, paged=True)
            if choice.lacks_children[row] and (in_sight[row] or look_round):
                for quadrant in np.flatnonzero(tree.children[row] == MISSING).tolist():
                    self._start(key.child(quadrant), paged=bool(choice.children_want_pages[row]))
        return not urgent.any()

    def take_in(self, most: int, block: bool) -> list[PageOrder]:
        """Put finished tiles in the tree. The pages returned must be painted before the next draw."""
        if block:
            wait([job for job, _ in self._jobs.values()], return_when=FIRST_COMPLETED)
        orders = []
        for key in [key for key, (job, _) in self._jobs.items() if job.done()][:most]:
            job, paged = self._jobs.pop(key)
            tile, relief = job.result()
            self._make_room_for_tile()
            row = self._tree.add(tile)
            if row is None:
                continue
            self._tile_used[row] = self._clock
            if paged and self._tree.page[row] == NO_PAGE and self._make_room_for_page():
                self._page_used[row] = self._clock
                orders.append(PageOrder(key, self._tree.give_page(row), relief))
        return orders

    @property
    def is_overfull(self) -> bool:
        """Whether the picture needs more tiles than there are rows."""
        return bool(np.count_nonzero(self._tile_used == self._clock) > MOST_TILES - 128)

    def _start(self, key: TileKey, paged: bool) -> None:
        if key not in self._jobs:
            self._jobs[key] = self._workers.start(key), paged

    def _in_sight(self, view: View) -> Bools:
        tree, used = self._tree, slice(self._tree.end)
        margin = _SIGHT_MARGIN * tree.width[used, None] + 1.1 * tree.overhang
        return classify_boxes(view.planes, tree.low[used] - margin, tree.high[used] + margin)[0]

    def _by_need(self, lacking: Bools, choice: Choice) -> Ints:
        """Those that look largest come first: they are the nearest, or the most overdue."""
        rows = np.flatnonzero(lacking)
        width = self._tree.width[rows]
        return rows[np.lexsort((-width, choice.distance[rows] / width))]

    def _make_room_for_tile(self) -> None:
        tree = self._tree
        if len(tree.rows) >= _KEPT_TILES:
            leaves = tree.childless()
            oldest_first = leaves[self._tile_used[leaves].argsort(kind="stable")[:2]]
            least_age = 1 if len(tree.rows) > MOST_TILES - 64 else 2
            for row in oldest_first[self._clock - self._tile_used[oldest_first] >= least_age].tolist():
                tree.drop(row)

    def _make_room_for_page(self) -> bool:
        tree = self._tree
        if not tree.free_pages:
            holders = np.flatnonzero((tree.page != NO_PAGE) & (tree.parent != np.arange(MOST_TILES)))
            oldest = int(holders[self._page_used[holders].argmin()])
            if self._page_used[oldest] < self._clock:
                tree.drop_page(oldest)
        return tree.free_pages > 0
