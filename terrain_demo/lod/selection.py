"""Which of the loaded tiles to draw from an eye, and which others are wanted.

Two things split a tile. Being near gives its children pages of their own, whatever the LOD mode, so
the light on the ground never depends on the mesh. Being too coarse splits only its geometry. A tile
stands in for its children until all of them are loaded, so a late tile is never a hole.
"""

from dataclasses import dataclass, replace

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints, classify_boxes
from terrain_demo.lod.quadtree import NO_PAGE, Quadtree
from terrain_demo.lod.quantized_view import QuantizedView
from terrain_demo.lod.rules import Rule

_SIGHT_MARGIN = 0.1  # of a tile's width: room for skirts, and for bounds that are estimates
_SOON = 0.85  # tiles ahead are sent for as if they were this much nearer, so that they are ready in time
_BEHIND = 2.0  # and those out of sight as if this much further: one level coarser is enough for a turn


@dataclass(frozen=True)
class LodSelection:
    """`drawn` lists rows of the tile tree. The other arrays have an entry for every row."""

    drawn: Ints
    reached: Bools  # those, and their ancestors
    distance: Floats
    in_sight: Bools  # with CULL 0, all of them
    page_owner: Ints  # the row whose page each is drawn with
    # For this frame's picture:
    is_paged: Bools
    shows_page: Bools
    needs_page: Bools
    needs_children: Bools
    needs_remaking: Bools
    # For this frame or one soon after, in any direction:
    wanted: Bools
    wants_page: Bools
    lacks_page: Bools
    lacks_children: Bools


def choose(
    tree: Quadtree, view: QuantizedView, rule: Rule, page_range: float, cull: bool, in_flight: bool
) -> LodSelection:
    """`in_flight` says that this frame will be shown as it is, and that others will follow."""
    used = slice(tree.end)
    parent, level, is_whole = tree.parent[used], tree.level[used], tree.is_whole[used]
    distance = view.distances(tree.low[used], tree.high[used])
    is_root, is_live = tree.is_root(), tree.serial[used] > 0
    in_range = (distance < view.far) & is_live
    margin = _SIGHT_MARGIN * tree.width[used, None] + 1.1 * tree.overhang
    in_sight = classify_boxes(view.planes, tree.low[used] - margin, tree.high[used] + margin)[0]
    is_drawn = in_sight | (not cull)

    def splitting(distance: Floats) -> tuple[Bools, Bools]:
        is_near = (distance < page_range * tree.width[used]) & (level > tree.finest_level)
        return is_near, in_range & (is_near | rule.too_coarse(level, tree.error[used], distance))

    def under(splits: Bools) -> Bools:
        """The rows that are reached from a root through tiles that split."""
        return np.asarray((is_root & is_live)[_nearest_marked(parent, is_root | ~splits[parent])])

    is_near, must_split = splitting(distance)
    needed = wanted = under(must_split)
    soon_near, soon_split, splits = is_near, must_split, must_split & is_whole
    if in_flight:
        soon_near, soon_split = splitting(distance * np.where(is_drawn, _SOON, _BEHIND))
        wanted = under(soon_split)
    reached = under(splits)
    is_paged, wants_page = needed & (is_root | is_near[parent]), wanted & (is_root | soon_near[parent])
    wants_page &= in_sight | is_root | cull
    has_page = tree.page[used] != NO_PAGE
    is_current = has_page & ~tree.page_is_stale[used]
    gives_way = is_near & is_whole if in_flight else is_near
    shows_page = is_paged & in_range & (is_root | (in_sight & ~gives_way))
    return LodSelection(
        drawn=np.flatnonzero(reached & in_range & ~splits),
        reached=reached & in_range,
        is_paged=is_paged,
        distance=distance,
        in_sight=is_drawn,
        page_owner=_nearest_marked(parent, is_root | (is_paged & has_page)),
        shows_page=shows_page,
        needs_page=shows_page & ~is_current,
        needs_children=needed & is_drawn & must_split & ~is_whole,
        needs_remaking=needed & is_drawn & in_range & tree.is_stale[used],
        wanted=wanted,
        wants_page=wants_page,
        lacks_page=wants_page & ~is_current,
        lacks_children=wanted & soon_split & ~is_whole,
    )


def with_pages_of(tree: Quadtree, selection: LodSelection) -> LodSelection:
    has_page = selection.is_paged & (tree.page[: tree.end] != NO_PAGE)
    return replace(selection, page_owner=_nearest_marked(tree.parent[: tree.end], tree.is_root() | has_page))


def _nearest_marked(parent: Ints, marked: Bools) -> Ints:
    """Each row's nearest marked ancestor, itself included. Every jump doubles the levels covered."""
    target = np.where(marked, np.arange(len(parent)), parent)
    for _ in range(5):
        target = target[target]
    return target
