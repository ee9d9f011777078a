"""Which of the loaded tiles to draw from an eye, and which others are wanted.

Two things split a tile. Being near gives its children pages of their own, whatever the LOD mode, so
the light on the ground never depends on the mesh. Being too coarse splits only its geometry. A tile
stands in for its children until all of them are loaded, so a late tile is never a hole.
"""

from dataclasses import dataclass

import numpy as np

from terrain_demo.geometry import Bools, Floats, Ints, View, box_distances
from terrain_demo.scene.lod import Rule
from terrain_demo.scene.tile_tree import NO_PAGE, TileTree


@dataclass(frozen=True)
class Choice:
    """`drawn` lists rows of the tile tree. The other arrays have an entry for every row."""

    drawn: Ints
    distance: Floats
    page_owner: Ints  # the row whose page each is drawn with
    wanted: Bools
    wants_page: Bools
    lacks_children: Bools
    children_want_pages: Bools


def choose(tree: TileTree, view: View, rule: Rule, page_reach: float) -> Choice:
    used = slice(tree.end)
    rows, parent, level = np.arange(tree.end), tree.parent[used], tree.level[used]
    distance = box_distances(view.eye, tree.low[used], tree.high[used])
    is_root = parent == rows
    in_range = (distance < view.far) & (tree.serial[used] > 0)

    is_near = (distance < page_reach * tree.width[used]) & (level > tree.finest_level)
    wants_split = in_range & (is_near | rule.too_coarse(level, tree.error[used], distance))
    splits = wants_split & tree.is_whole[used]

    live_root = is_root & (tree.serial[used] > 0)
    wanted = live_root[_nearest_marked(parent, is_root | ~wants_split[parent])]
    reached = live_root[_nearest_marked(parent, is_root | ~splits[parent])]
    wants_page = wanted & (is_root | is_near[parent])
    return Choice(
        drawn=np.flatnonzero(reached & in_range & ~splits),
        distance=distance,
        page_owner=_nearest_marked(parent, is_root | (wants_page & (tree.page[used] != NO_PAGE))),
        wanted=wanted,
        wants_page=wants_page,
        lacks_children=wanted & wants_split & ~splits,
        children_want_pages=is_near,
    )


def _nearest_marked(parent: Ints, marked: Bools) -> Ints:
    """Each row's nearest marked ancestor, itself included. Every jump doubles the levels covered."""
    target = np.where(marked, np.arange(len(parent)), parent)
    for _ in range(5):
        target = target[target]
    return target
