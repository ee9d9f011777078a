"""Draping the lines and dots of layers over the ground, as ribbons that follow its edits.

A layer is cut into sections of neighbouring shapes, which are draped on a thread. An edit remakes only the
sections that it touches, and a live frame takes in no more new ones than it can upload without a hitch.
"""

import math
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from terrain_demo.base.background import Latest
from terrain_demo.base.geometry import Floats, Ints, View
from terrain_demo.effects.ribbons import Ribbon, RibbonDraw, RibbonGroup, Stroke
from terrain_demo.lod.mesh import morton_code
from terrain_demo.scene import Scene
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import TILE_CELLS, height_at
from terrain_demo.world.layers.layer import Layer, Strokes
from terrain_demo.world.layers.paths import Paths, runs

_SECTION_POINTS = 50_000
_STEPS_IN_CELL = 4  # points are added along a line until it follows the ground this closely,
_MAX_ADDED = 1_000_000  # or until there are about this many in all layers
_UPLOAD_POINTS = 30_000  # in a live frame, unless one section has more
_GRID_BITS = 16


class _Section(NamedTuple):
    """Some neighbouring lines or dots, without their heights."""

    group: Strokes  # sections of one group are drawn as one
    points: Floats  # shape (n, 2), with a row of NaN between lines
    box: Floats
    strokes: list[Stroke]
    stroke_of: Ints


# For each section: its group, the edits near it, and its ribbon.
_Draped = list[tuple[Strokes, Edits, Ribbon]]


class LayerRibbons:
    """Keeps the ribbons of a scene's layers up to date, and lists what a view shows of them."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._land = scene, scene.world.land
        self._latest = Latest[Edits, _Draped](_Draper(self._land, scene.world.layers).drape, [])
        self._shown: _Draped = []
        self._groups: dict[Strokes, RibbonGroup] = {}
        self._latest.update(self._land.edits)

    def draws(self, view: View, is_live: bool) -> list[RibbonDraw]:
        """Return the draws, the lowest first. A settled frame waits for the draping."""
        while not (self._latest.update(self._land.edits) or is_live):
            self._latest.wait()
        if self._shown is not (wanted := self._latest.result):
            self._shown = _towards(self._shown, wanted) if is_live else wanted
            self._groups = {
                strokes: RibbonGroup([ribbon for _, _, ribbon in sections])
                for strokes, sections in groupby(self._shown, lambda section: section[0])
            }
        # Ribbons that give way to pages reach just past the last page that lacks them.
        texels, painted = (self._scene.quality.range_for(view) + 1) * TILE_CELLS, self._scene.far_strokes
        return [
            group.drawn(view, texels * painted[strokes].min_texel if strokes in painted else math.inf)
            for strokes, group in self._groups.items()
        ]


def _towards(shown: _Draped, wanted: _Draped) -> _Draped:
    """Return the shown sections with as many of the wanted ones as a frame may upload."""
    points = 0
    for number, section in enumerate(wanted):
        if number >= len(shown) or shown[number] is not section:
            if points > _UPLOAD_POINTS:
                return wanted[:number] + shown[number:]
            points += len(section[2].points)
    return wanted


class _Draper:
    """Makes each list of ribbons from the last one. Only one thread at a time may call `drape`."""

    def __init__(self, land: EditedLand, layers: list[Layer]) -> None:
        self._base, self._layers = land.base, layers
        self._last: dict[int, tuple[Strokes, Edits, Ribbon]] = {}

    def drape(self, edits: Edits) -> _Draped:
        land = EditedLand(self._base, edits)
        for number, section in enumerate(self._sections):
            near = land.edits_within(*section.box)
            if number not in self._last or self._last[number][1] != near:
                is_real, heights = np.isfinite(section.points[:, 0]), np.zeros(len(section.points))
                heights[is_real] = height_at(land, *section.points[is_real].T)
                points = np.column_stack([section.points, heights])
                ribbon = Ribbon(points, heights * 0, section.strokes, section.stroke_of)
                self._last[number] = section.group, near, ribbon
        return list(self._last.values())

    @cached_property
    def _sections(self) -> list[_Section]:
        """All the layers' lines come first, so that no line covers a dot."""
        layers = self._layers
        length = sum(float(layer.lines.paths.lengths.sum()) for layer in layers)
        step = max(min(self._base.cell) / _STEPS_IN_CELL, length / _MAX_ADDED)
        groups = [(layer, layer.lines) for layer in layers] + [(layer, layer.dots) for layer in layers]
        return [
            section
            for layer, strokes in groups
            if len(strokes.looks)
            for section in _cut_into_sections(strokes, [Stroke(*look[:4]) for look in layer.looks], step)
        ]


def _cut_into_sections(strokes: Strokes, looks: list[Stroke], step: float) -> list[_Section]:
    paths = strokes.paths
    (low, high), starts = paths.boxes(), paths.starts
    order = _z_order((low + high) / 2)
    counts = np.diff(starts, append=len(paths.lines))[order]
    points, lines = Paths(
        paths.points[runs(starts[order], counts)], np.repeat(np.arange(len(order)), counts)
    ).subdivided(step)
    sections = []
    for first in range(0, len(lines), _SECTION_POINTS):
        stop = first + _SECTION_POINTS
        stop += stop < len(lines) and lines[stop] == lines[stop - 1]  # a line that goes on shares a point
        some, own = points[first:stop], lines[first:stop]
        if first and lines[first - 1] == own[0] and own[0] not in own[1:2]:  # and is not to end in a dot
            some, own = some[1:], own[1:]
        if len(own):
            breaks = np.flatnonzero(np.diff(own)) + 1
            box, own = np.array([some.min(axis=0), some.max(axis=0)]), np.insert(own, breaks, own[0])
            used, stroke_of = np.unique(strokes.looks[order[own]], return_inverse=True)
            parted = np.insert(some, breaks, np.nan, axis=0)
            sections.append(_Section(strokes, parted, box, [looks[each] for each in used], stroke_of))
    return sections


def _z_order(places: Floats) -> Ints:
    """Return the order of places along Morton's curve, which keeps neighbours together."""
    unit = (np.ptp(places, axis=0).max() + 1.0) / 2**_GRID_BITS
    x, y = ((places - places.min(axis=0)) / unit).astype(np.int64).T
    return np.argsort(morton_code(x, y, _GRID_BITS), kind="stable")
