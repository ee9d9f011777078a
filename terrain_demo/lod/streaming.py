"""Bringing the loaded tiles towards those that are wanted, off the frame thread and within budgets.

Workers generate tiles and mesh them. A tile goes into the quadtree as it arrives. The source of its page
waits for a turn to be baked, which costs the frame far more. Whatever has gone unused for longest makes room.
"""

import time
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from terrain_demo.lod.ground_mesh import GroundMesh
from terrain_demo.lod.invalidation import TileInvalidator
from terrain_demo.lod.plant_mesh import PlantMesh, mesh_plants
from terrain_demo.lod.quadtree import MAX_TILES, NO_PAGE, NO_PARENT, Quadtree
from terrain_demo.lod.requests import MESH, NOW, PAGE, TICK, TILE, Forecast, find_requests, nearest_approach
from terrain_demo.lod.rules import MAX_TRIANGLES, LodRule, mesh_detail
from terrain_demo.lod.selection import LodSelection
from terrain_demo.lod.workers import WORKERS, Workers
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.tiles import PageSource, Tile

TileMaker = Callable[[TileKey, Edits], tuple[Tile, PageSource]]

_KEPT_TILES, _DROPPED_AT_ONCE = 400, 8  # past the first, tiles that are not wanted are dropped
_MAX_JOBS = 8 * WORKERS  # in the queue: enough to last through a slow frame
_MAX_SOURCES = 24 + 2 * WORKERS  # of 440 kB each


class PageRequest(NamedTuple):
    """A page to bake into a slot of the surface cache."""

    node: int
    key: TileKey
    slot: int
    source: PageSource


class StreamStatus(NamedTuple):
    """What one step of streaming found."""

    pages: list[PageRequest]  # to be baked before the next draw
    full_detail: bool  # nothing in sight lacks a finer tile, page or mesh
    is_exact: bool  # and nothing is finer than it need be
    is_too_much: bool  # the view needs more than memory holds
    finest_page: int  # the lowest level of a page that is wanted
    can_draw: bool = True  # all the land in range is there, however coarsely


class _Made(NamedTuple):
    """A worker's result: a new mesh for a tile that is loaded, or a generated tile."""

    tile: Tile
    ground: GroundMesh | None
    plants: PlantMesh | None = None
    source: PageSource | None = None
    edits: Edits = ()  # that it was generated with


class Streamer:
    """Feeds one quadtree."""

    def __init__(self, tree: Quadtree, make_tile: TileMaker, invalidator: TileInvalidator) -> None:
        self._tree, self._make_tile, self._invalidator = tree, make_tile, invalidator
        self.workers: Workers[_Made] = Workers()
        self._sources: dict[int, PageSource] = {}  # by node
        self._clock = self._trimmed_at = 2 * TICK

    def collect(self, deadline: float) -> None:
        """Put finished work into the quadtree, until `time.perf_counter` passes the deadline."""
        for made in self.workers.results():
            self._accept(made)
            if time.perf_counter() > deadline:
                break

    def stream(
        self, selection: LodSelection, roots: list[TileKey], forecast: Forecast, cull: bool, max_pages: int
    ) -> StreamStatus:
        """Queue what a selection lacks, after these missing roots. Hand out up to `max_pages` to bake."""
        tree = self._tree
        self._clock += TICK
        queue, is_exact, is_too_much, finest_page = find_requests(
            tree, selection, forecast, cull, self._clock
        )
        generate = partial(partial, self._generate, selection.rule, forecast)
        jobs: dict[Hashable, Callable[[], _Made]] = {key: generate(key, True) for key in roots}
        pages: list[PageRequest] = []
        sources, self._sources, lacking = self._sources, {}, len(roots)

        for _, node, kind, urgency, detail in queue:
            lacking += urgency == NOW
            if kind == PAGE and node in sources:
                if len(pages) < max_pages and self._make_room_for_page(node):
                    pages.append(PageRequest(node, tree.tiles[node].key, tree.give_page(node), sources[node]))
                    lacking -= urgency == NOW
                elif len(self._sources) < _MAX_SOURCES:  # one that is dropped is generated again if need be
                    self._sources[node] = sources[node]
            elif len(jobs) < _MAX_JOBS:
                tile = tree.tiles[node]
                if kind == MESH:
                    jobs[tile.key, MESH] = partial(self._remesh, tile, detail)
                elif len(self._sources) < _MAX_SOURCES - WORKERS:
                    key = tile.key if kind in (TILE, PAGE) else tile.key.child(kind)
                    jobs[key] = generate(key, kind != PAGE or bool(tree.nodes[node]["is_stale"]))
        self.workers.replace_queue(jobs)
        is_too_much |= tree.pool.index_space.used > 4 * MAX_TRIANGLES  # with a third more for their parents
        return StreamStatus(pages, not lacking, is_exact, is_too_much, finest_page)

    def forget_sources(self, nodes: Iterable[int]) -> None:
        """Drop what these nodes' pages would have been baked from, because an edit has changed it."""
        for node in nodes:
            self._sources.pop(node, None)

    def _generate(self, rule: LodRule, forecast: Forecast, key: TileKey, with_meshes: bool) -> _Made:
        """Generate a tile, on a worker. One that is wanted only for its page needs no meshes."""
        tree, edits = self._tree, self._invalidator.edits_for(key)
        tile, source = self._make_tile(key, edits)
        if not with_meshes:
            return _Made(tile, None, None, source, edits)
        distance = nearest_approach(*tree.box(tile), forecast.eyes)
        detail = mesh_detail(rule, key.level, tree.width(key), tile.bounds.split_error, distance)
        plants = mesh_plants(tile.plants) if len(tile.plants) else None
        return _Made(tile, tree.mesh(tile, detail), plants, source, edits)

    def _remesh(self, tile: Tile, detail: float) -> _Made:
        return _Made(tile, self._tree.mesh(tile, detail))

    def _accept(self, made: _Made) -> None:
        """Put a result in the quadtree, unless its tile has been dropped or edited since it was asked for."""
        tree, key = self._tree, made.tile.key
        node = tree.by_key.get(key)
        if made.source is None:
            if made.ground and node is not None and tree.tiles[node] is made.tile:
                tree.set_ground(node, made.ground)
            return
        if made.edits != self._invalidator.edits_for(key):
            return
        if made.ground and node is None:
            self._make_room_for_tile()
            if (node := tree.add(made.tile, made.ground, made.plants)) is not None:
                tree.nodes[node]["last_used"] = self._clock
        elif made.ground and node is not None and tree.nodes[node]["is_stale"]:
            tree.set_tile(node, made.tile, made.plants)
            tree.set_ground(node, made.ground)
            tree.nodes[node]["is_stale"] = False
        if node is not None:
            self._sources[node] = made.source

    def _make_room_for_tile(self) -> None:
        tree = self._tree
        if len(tree.by_key) >= _KEPT_TILES and self._trimmed_at != self._clock:
            self._trimmed_at = self._clock
            min_age = 1 if len(tree.by_key) > MAX_TILES - 64 else TICK  # when nearly full, unseen ones go too
            for node in tree.leaves_unused_since(self._clock - min_age)[:_DROPPED_AT_ONCE]:
                tree.drop(node)
                self._sources.pop(node, None)

    def _make_room_for_page(self, node: int) -> bool:
        """Return whether the node has a slot or can be given one, after freeing the least used if need be."""
        tree, nodes = self._tree, self._tree.nodes
        if nodes[node]["page"] == NO_PAGE and not tree.free_pages:
            # A root's page is what all else falls back on, so it comes before any other.
            used = nodes["page_last_used"] + (nodes["parent"] == NO_PARENT) * (
                nodes["page_last_used"] == self._clock
            )
            oldest = int(np.where(nodes["page"] == NO_PAGE, np.inf, used).argmin())
            if used[oldest] >= used[node]:
                return False
            tree.drop_page(oldest)
        return True
