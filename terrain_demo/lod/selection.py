"""Choosing the tiles that a view is drawn from: one walk down the quadtree.

A tile splits for two reasons (`rules.split_distance`). Being near gives its children pages of their own,
whatever the LOD mode, so the light on the ground never depends on the mesh. Being too coarse splits only its
geometry. A tile stands in for its children until all of them are loaded, so a late tile is never a hole.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Ints, Records, View
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.lod.boxes import OUTSIDE, box_distance, classify_box
from terrain_demo.lod.quadtree import MISSING, NO_PAGE, NO_PARENT, Quadtree
from terrain_demo.lod.rules import LodRule, page_distance, split_distance
from terrain_demo.terrain.heightfield import FINEST_LEVEL

PAGE_LEVEL_SHIFT = 12  # in an entry of the page table, above the page's slot
_ANY_HEIGHT = 1e7  # metres
_SIGHT_MARGIN = 0.1  # of a tile's width: room for skirts, and for bounds that are estimates

CHOICE = np.dtype(
    [
        ("distance", "f8"),  # metres from the eye to its box
        ("page_owner", "i4"),  # the node whose page it is drawn with; `page_table` fills it in
        ("is_needed", "?"),  # it is a root, or its parent must split. If not, all the rest is zero
        ("in_sight", "?"),
        ("must_split", "?"),
        ("is_reached", "?"),  # it is drawn, or its descendants are
        ("is_drawn", "?"),  # unless it is culled
        ("is_paged", "?"),  # it is near enough to have a page of its own
        ("shows_page", "?"),  # that page would be seen in this frame
    ],
    align=True,
)


class LodSelection(NamedTuple):
    """What one view needs of each node of the quadtree."""

    view: View
    rule: LodRule
    roots: Ints
    choices: Records  # a CHOICE for each node
    order: Ints  # the needed nodes: parents before children, and near before far
    is_live: bool


def select(tree: Quadtree, roots: Ints, view: View, rule: LodRule, is_live: bool) -> LodSelection:
    """Choose among the loaded tiles. In a live frame, a tile that stands in for others shows its own page."""
    size = len(tree.nodes)
    choices, order, stack = np.zeros(size, CHOICE), np.empty(size, np.int64), np.empty(size, np.int64)
    count = _walk(
        tree.nodes,
        roots,
        view.eye,
        view.planes,
        view.far,
        rule,
        tree.overhang,
        is_live,
        choices,
        order,
        stack,
    )
    return LodSelection(view, rule, roots, choices, order[:count], is_live)


def page_table(tree: Quadtree, selection: LodSelection) -> NDArray[np.uint32]:
    """Return the slot and level of the page that each node is drawn with: its own, or an ancestor's."""
    table = np.zeros(len(selection.choices), np.uint32)
    _fill_page_table(tree.nodes, selection.choices, selection.order, table)
    return table


@frame_kernel
def is_in_sight(node: np.void, overhang: float, planes: Floats) -> bool:
    """Return whether a node may be in a frustum. An edit may have taken a stale one to any height."""
    margin = _SIGHT_MARGIN * node["width"] + 1.1 * overhang
    return (
        classify_box(node["low"], node["high"], margin, margin + _ANY_HEIGHT * node["is_stale"], planes)
        != OUTSIDE
    )


@frame_kernel
def has_all_children(node: np.void) -> bool:
    children = node["children"]
    return MISSING not in (children[0], children[1], children[2], children[3])


@frame_kernel
def _walk(
    nodes: Records,
    roots: Ints,
    eye: Floats,
    planes: Floats,
    far: float,
    rule: LodRule,
    overhang: float,
    is_live: bool,
    choices: Records,
    order: Ints,
    stack: Ints,
) -> int:
    pending, count = len(roots), 0
    for place, root in enumerate(roots):
        stack[pending - 1 - place] = root
        choices[root].is_reached = choices[root].is_paged = True
    while pending:
        pending -= 1
        order[count] = stack[pending]
        node, choice = nodes[order[count]], choices[order[count]]
        count += 1

        distance = box_distance(node.low, node.high, eye)
        in_range, is_whole = distance < far, has_all_children(node)
        is_near = distance < page_distance(rule, node.level, node.width)
        choice.is_needed, choice.distance = True, distance
        choice.in_sight = in_range and is_in_sight(node, overhang, planes)
        choice.must_split = in_range and distance < split_distance(
            rule, node.level, node.width, node.split_error
        )
        choice.is_drawn = choice.is_reached and in_range and not (choice.must_split and is_whole)
        if node.parent == NO_PARENT:  # everything falls back on a root's page
            choice.shows_page = in_range
        else:
            gives_way = is_near and (is_whole or not is_live)
            choice.shows_page = choice.is_paged and choice.in_sight and not gives_way

        if choice.must_split:
            # The child under the eye is pushed last, so that near ground is drawn first and hides the rest.
            nearest = (2 * eye[0] > node.low[0] + node.high[0]) + 2 * (
                2 * eye[1] > node.low[1] + node.high[1]
            )
            for turn in range(3, -1, -1):
                child = node.children[nearest ^ turn]
                if child >= 0:
                    choices[child].is_reached = choice.is_reached and is_whole
                    choices[child].is_paged = is_near
                    stack[pending] = child
                    pending += 1
    return count


@frame_kernel
def _fill_page_table(nodes: Records, choices: Records, order: Ints, table: NDArray[np.uint32]) -> None:
    for index in order:
        node, choice = nodes[index], choices[index]
        has_own = node.parent == NO_PARENT or (choice.is_paged and node.page != NO_PAGE)
        choice.page_owner = index if has_own else choices[node.parent].page_owner
        owner = nodes[choice.page_owner]
        table[index] = max(owner.page, 0) | (owner.level - FINEST_LEVEL) << PAGE_LEVEL_SHIFT
