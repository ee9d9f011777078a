"""Finding what the loaded tiles lack, now and soon, in order of need.

This is a second walk down the quadtree. It goes wherever the selection went, and also wherever the camera is
about to need tiles, so that they are ready in time.
"""

from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints, Records
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.lod.boxes import box_distance
from terrain_demo.lod.quadtree import MAX_TILES, MISSING, NO_PAGE, NO_PARENT, Quadtree
from terrain_demo.lod.rules import LodRule, mesh_detail, page_distance, split_distance, tiles_foreseen
from terrain_demo.lod.selection import LodSelection, has_all_children, is_in_sight

# What can be asked for. The first four are the node's children, by quadrant.
TILE, PAGE, MESH = 4, 5, 6
# How badly: this frame lacks it, a frame will soon lack it, or it would only be good to have.
NOW, SOON, IDLE = range(3)
REQUEST = np.dtype([("priority", "f8"), ("node", "i8"), ("kind", "i8"), ("urgency", "i8"), ("detail", "f8")])
_TIER = 1e6  # in a priority, between one urgency and the next

# The streamer's clock moves on by this much a frame. What is wanted but unseen is stamped one less.
TICK = 2
_BEHIND = 2.0  # tiles out of sight are loaded as if this much further: one level coarser is enough for a turn
_SPARE_PAGES = 8  # are left for pages that are needed now
_MESH_SLACK = 1.5  # while the camera moves, a mesh may be this much finer than it need be


class Forecast(NamedTuple):
    """Where the camera is going. For a settled frame, or a camera at rest, that is where it is."""

    eyes: Floats  # shape (n, 3): places along its way, from here on
    planes: Floats  # the frustum at the last of them
    looks_round: bool  # whether it may turn without warning, so that tiles behind it are worth loading


class Requests(NamedTuple):
    """The outcome of `find_requests`."""

    queue: list[tuple[float, int, int, int, float]]  # REQUESTs, the most needed first
    is_exact: bool  # no mesh in sight is finer than it need be, either
    is_too_much: bool  # the view needs more tiles than the quadtree holds
    finest_page: int  # the lowest level of a page that is wanted


def find_requests(
    tree: Quadtree, selection: LodSelection, forecast: Forecast, cull: bool, clock: int
) -> Requests:
    """List what is lacking, and stamp the nodes and pages that are still of use with the clock."""
    queue = np.empty(7 * len(tree.nodes), REQUEST)
    stack, is_paged = np.empty(len(tree.nodes), np.int64), np.empty(len(tree.nodes), np.bool_)
    view, rule, roots, choices, *_ = selection
    count, is_exact, is_too_much, finest_page, nearest = _walk(
        tree.nodes,
        choices,
        roots,
        view.far,
        rule,
        tree.overhang,
        *forecast,
        cull,
        clock,
        len(tree.free_pages),
        queue,
        stack,
        is_paged,
    )
    # The nearest tile's level is foreseen, so that the pages' textures rise in one step and in good time.
    finest_page = min(finest_page, tree.level_at(nearest / rule.page_range))
    return Requests(sorted(queue[:count].tolist()), is_exact, is_too_much, finest_page)


@frame_kernel
def nearest_approach(low: Floats, high: Floats, eyes: Floats) -> float:
    """Return the least metres from any of a forecast's eyes to a box."""
    nearest = np.inf
    for eye in range(len(eyes)):
        nearest = min(nearest, box_distance(low, high, eyes[eye]))
    return nearest


@frame_kernel
def _ask(queue: Records, count: int, node: int, kind: int, urgency: int, rank: float, detail: float) -> int:
    request = queue[count]
    request.priority, request.urgency = urgency * _TIER + min(rank, _TIER - 1), urgency
    request.node, request.kind, request.detail = node, kind, detail
    return count + 1


@frame_kernel
def _walk(
    nodes: Records,
    choices: Records,
    roots: Ints,
    far: float,
    rule: LodRule,
    overhang: float,
    eyes: Floats,
    planes: Floats,
    looks_round: bool,
    cull: bool,
    clock: int,
    free_pages: int,
    queue: Records,
    stack: Ints,
    is_paged: Bools,
) -> tuple[int, bool, bool, int, float]:
    # Pages that the last frame did not want can be taken for any other. Those it did not show, for one in
    # sight.
    unwanted_pages = unshown_pages = free_pages
    for index in range(len(nodes)):
        if nodes[index].is_loaded and nodes[index].page != NO_PAGE:
            unwanted_pages += nodes[index].page_last_used < clock - TICK - 1
            unshown_pages += not choices[index].shows_page

    for place, root in enumerate(roots):
        stack[place], is_paged[root] = root, True
    pending, count, walked, in_use = len(roots), 0, 0, 0
    is_exact, foreseen, finest_page, nearest = True, 0.0, 99, far
    while pending:
        pending -= 1
        index = stack[pending]
        node, choice = nodes[index], choices[index]
        is_root = node.parent == NO_PARENT
        is_shown = choice.in_sight or (choice.is_needed and choice.distance < far and not cull)
        # Siblings are only drawn together, so a tile is in use while its parent is in sight.
        is_in_use = choice.is_needed and (is_root or choices[node.parent].in_sight or not cull)
        node.last_used = clock if is_in_use else clock - 1
        walked, in_use = walked + 1, in_use + is_in_use

        if choice.is_drawn:
            nearest = min(nearest, choice.distance)
        approach = nearest_approach(node.low, node.high, eyes)
        is_coming = is_shown or (len(eyes) > 1 and is_in_sight(node, overhang, planes))
        distance = approach if is_coming else _BEHIND * approach if looks_round else np.inf
        later = SOON if is_coming else IDLE
        rank = (choice.distance if choice.is_needed else approach) / node.width  # the largest on screen first

        if node.is_stale and distance < far:
            count = _ask(queue, count, index, TILE, NOW if is_shown else later, rank, 0.0)

        if choice.shows_page or (is_paged[index] and (distance < far or is_root)):
            node.page_last_used = clock if choice.shows_page else clock - 1
            finest_page = min(finest_page, node.level)
            has_slot = node.page != NO_PAGE
            if node.page_is_stale or not has_slot:
                # When every page is in sight already, a tile makes do with an ancestor's.
                if choice.shows_page and (has_slot or is_root or unshown_pages > 0):
                    count = _ask(queue, count, index, PAGE, NOW, rank, 0.0)
                elif (has_slot or unwanted_pages > _SPARE_PAGES) and (len(eyes) > 1 or looks_round):
                    count = _ask(queue, count, index, PAGE, later, rank, 0.0)

        split = split_distance(rule, node.level, node.width, node.split_error)
        if distance < far and (choice.is_drawn or box_distance(node.low, node.high, eyes[-1]) >= split):
            detail = mesh_detail(rule, node.level, node.width, node.split_error, distance)
            excess = node.detail / detail  # above 1 it is too coarse, and below 0 it is of another LOD mode
            if choice.is_drawn and is_shown and not choice.must_split:
                now = node.detail / mesh_detail(
                    rule, node.level, node.width, node.split_error, choice.distance
                )
                is_exact &= now == 1
                if not 0 < now <= 1:
                    count = _ask(queue, count, index, MESH, NOW, rank, detail)
                elif excess > 1 or excess < (1 / _MESH_SLACK if len(eyes) > 1 else 1):
                    count = _ask(queue, count, index, MESH, SOON, rank, detail)
            elif not 0 < excess <= 1:
                count = _ask(queue, count, index, MESH, later, rank, detail)

        is_urgent = choice.must_split and is_shown
        if is_urgent and choice.distance > node.width and not has_all_children(node):
            foreseen += tiles_foreseen(rule, node.level, node.split_error, choice.distance)
        if is_urgent or distance < min(split, far):
            for quadrant in range(4):
                child = node.children[quadrant]
                if child >= 0:
                    stack[pending], is_paged[child] = (
                        child,
                        distance < page_distance(rule, node.level, node.width),
                    )
                    pending += 1
                elif child == MISSING and (is_urgent or walked < MAX_TILES * 3 // 4):
                    count = _ask(queue, count, index, quadrant, NOW if is_urgent else later, rank, 0.0)
    return count, is_exact, foreseen > 2 * MAX_TILES or in_use > MAX_TILES - 128, finest_page, nearest
