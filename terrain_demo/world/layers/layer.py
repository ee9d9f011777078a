"""A layer on a land: its fills, lines, dots and names, in metres and with their looks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from terrain_demo.base.errors import counted
from terrain_demo.base.geometry import Bools, Floats, Ints
from terrain_demo.terrain.areas import Areas
from terrain_demo.world.fingerprint import digest
from terrain_demo.world.landmarks import NamedPoints
from terrain_demo.world.layers.entries import LayerEntry
from terrain_demo.world.layers.paths import Paths
from terrain_demo.world.layers.projection import SEAM, Placed
from terrain_demo.world.layers.shapes import DOT, LINE, RING, Shapes
from terrain_demo.world.layers.style import Look, look_of
from terrain_demo.world.vector.on_land import is_within


@dataclass(frozen=True, eq=False)
class Strokes:
    """Lines or dots, cut to the map's edges."""

    paths: Paths  # its lines are numbered from 0 without gaps
    looks: Ints  # for each line, which of its layer's


@dataclass(frozen=True, eq=False)
class Layer:
    """All that is drawn of one file, or of one of its tables."""

    name: str
    contents: str  # in words, such as "3 lines, 1 area"
    looks: list[Look]
    areas: Areas
    lines: Strokes  # with the edges of the areas
    dots: Strokes
    named: NamedPoints | None  # for labels

    @property
    def point_count(self) -> int:
        return max(len(self.lines.paths.lines), len(self.areas.points)) + len(self.dots.looks)

    @property
    def fingerprint(self) -> str:
        """A hash of all that it draws, to the nearest 10 cm."""
        arrays: list[Any] = [
            *self.areas,
            *self.lines.paths,
            self.lines.looks,
            *self.dots.paths,
            self.dots.looks,
        ]
        rounded = (np.ascontiguousarray(np.rint(10.0 * each), np.int64).ravel().data for each in arrays)
        return digest(self.looks, self.named and self.named.names, *rounded)


def make_layer(
    name: str, shapes: Shapes, placed: Placed, entry: LayerEntry, number: int, corners: Floats
) -> Layer:
    """Return the layer of this number on a map with these corners."""
    paths, parts = placed.paths, shapes.parts[placed.parts]
    kinds = parts["kind"]
    counts = [
        int((kinds == DOT).sum()),
        int((kinds == LINE).sum()),
        len(np.unique(parts["shape"][kinds == RING])),
    ]
    used, look_of_line = np.unique(2 * parts["style"] + (kinds == DOT), return_inverse=True)
    looks = [
        look_of(
            entry.style.over(shapes.styles[style]),
            number,
            counts[0] if is_dot else sum(counts[1:]),
            bool(is_dot),
        )
        for style, is_dot in (divmod(each, 2) for each in used.tolist())
    ]
    is_drawn = np.array([each.width > 0 and each.colour[3] > 0 for each in looks])[look_of_line]
    fills = np.array([each.fill for each in looks], np.uint8)[look_of_line]

    def those(is_wanted: Bools) -> Paths:
        return paths.only(is_wanted[paths.lines])

    rings = those((kinds == RING) & (fills[:, 3] > 0))
    areas = Areas.of(
        rings.points[:, :2], rings.lines, parts["shape"][rings.lines], fills[rings.lines[rings.starts]]
    )
    dots = those(kinds == DOT)
    dots = dots.only(is_within(dots.points, corners))
    names = [shapes.names.get(part, "") for part in placed.parts[dots.lines].tolist()]
    named = NamedPoints(names, dots.points[:, :2]) if entry.has_labels and any(names) else None
    dots = dots.only(is_drawn[dots.lines])
    return Layer(
        name,
        ", ".join(
            counted(count, noun)
            for count, noun in zip(counts, ("point", "line", "area"), strict=True)
            if count
        ),
        looks,
        areas,
        _lines_within(those((kinds != DOT) & is_drawn), look_of_line, corners),
        Strokes(Paths(dots.points[:, :2], np.arange(len(dots.lines))), look_of_line[dots.lines]),
        named,
    )


def _lines_within(paths: Paths, looks: Ints, corners: Floats) -> Strokes:
    """Break lines where they leave the map, or run along the date line's seam."""
    points, lines = paths = paths.cut_at(corners)
    is_inside, is_seam = is_within(points, corners), points[:, SEAM] == 1
    is_shown = paths.is_joined & is_inside[:-1] & is_inside[1:] & ~(is_seam[:-1] & is_seam[1:])
    arrives, leaves = np.r_[False, is_shown][: len(lines)], np.r_[is_shown, False][: len(lines)]
    is_first, is_kept = leaves & ~arrives, leaves | arrives
    return Strokes(Paths(points[is_kept, :2], np.cumsum(is_first)[is_kept] - 1), looks[lines[is_first]])
