"""Chooses the labels for one view: those in reach and in sight that fit, the most important first.

Boxes here are rows of left, top, right and bottom, in ems.
"""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints, View
from terrain_demo.base.units import height_text
from terrain_demo.labels.drawing import Label, em_for, label_for
from terrain_demo.labels.gazetteer import Gazetteer
from terrain_demo.terrain.sight import sight_margins
from terrain_demo.world.landmarks import Landmark
from terrain_demo.world.world import World

FADING_GAP = 0.6  # ems: a label is gone by the time that it would touch something, and fades from this far
MAX_LABELS = 24
_MAX_OF_LAND, _MAX_NAMELESS = 10, 5
_MAX_TRIED = 300
_GAP, _KEEPING_GAP = 1.1, 0.7  # ems round a label that is new, and round one that is shown
_KEEPING_REACH, _MAX_REACH = 1.1, 0.85  # of its own reach, and of the far limit
_HEADROOM, _KEEPING_HEADROOM = 0.25, 0.6  # ems of a stem that the ground may hide
_STRICT_HEADROOM = 0.2  # of those
_SHOULDER = 0.08  # of the way from a summit to the eye
_USUAL_TANGENT = math.tan(math.radians(30))  # of half the field of view
_USUAL_HEIGHT = 4000.0  # metres above the valleys

Obstacles = tuple[tuple[float, float, float, float], ...]


class Placer(NamedTuple):
    """All that the choice of labels depends on, besides the view and the world's edits."""

    world: World
    gazetteer: Gazetteer
    units: str
    fonts: tuple[str, ...]

    def place(
        self,
        view: View,
        obstacles: Obstacles = (),
        shown: Collection[Landmark] = (),
        ahead: View | None = None,
    ) -> list[Label]:
        """Return the labels for a view, which will also have room in the one `ahead`.

        Those that are `shown` are given up a little later than they would be taken.
        """
        indices = self._in_reach(view)
        marks = [self.gazetteer.landmark(index) for index in indices.tolist()]
        if not marks:
            return []
        points, is_shown = self.gazetteer.points[indices], np.array([each in shown for each in marks])
        ground = self.world.land.ground(*points.T.copy())
        anchors = np.column_stack([points, ground + [each.lift for each in marks]])
        distances = np.linalg.norm(anchors - view.eye, axis=1)
        reaches = self._reaches(view)[indices] * np.where(is_shown, _KEEPING_REACH, 1)
        headroom = np.where(is_shown, _KEEPING_HEADROOM, _HEADROOM) * em_for(view.size) / view.focal
        # A height alone, over a ridge that hides its summit, would be taken for that ridge's. So would a
        # layer's name whose dot is hidden.
        headroom *= [1.0 if each.name and each.kind != "point" else _STRICT_HEADROOM for each in marks]
        raised = anchors + np.outer(headroom * distances, (0, 0, 1))
        # A mountain is seen even where its own shoulder hides its very top.
        raised += (view.eye - raised) * [[_SHOULDER * (each.kind == "summit")] for each in marks]
        is_seen = (distances < reaches) & (sight_margins(self.world.land, view.eye, raised) > 0)
        seen = [at for at in np.flatnonzero(is_seen).tolist() if marks[at].name or marks[at].kind == "summit"]
        labels = [self._label(marks[at], anchors[at]) for at in seen]
        gaps = np.where(is_shown[seen], _KEEPING_GAP, _GAP)
        return _fitted(
            labels,
            [view, ahead] if ahead else [view],
            obstacles,
            gaps,
            indices[seen] >= self.gazetteer.first_of_land,
        )

    def _in_reach(self, view: View) -> Ints:
        points, heights = self.gazetteer.points, self.gazetteer.heights
        (east, north, up), reaches = view.eye, _KEEPING_REACH * self._reaches(view)
        near = np.flatnonzero((points[:, 0] - east) ** 2 + (points[:, 1] - north) ** 2 < reaches**2)
        offsets = np.column_stack([points[near], heights[near]]) - (east, north, up)
        right, above, depth = np.einsum("ij,nj->in", view.axes, offsets)
        # The top of a building may be in view while its foot is below it.
        is_in = (np.abs(right) < view.half_extent[0] * depth) & (
            np.abs(above) < 2 * view.half_extent[1] * depth
        )
        is_in &= np.linalg.norm(offsets, axis=1) < reaches[near]
        return np.asarray(near[is_in][:_MAX_TRIED])

    def _reaches(self, view: View) -> Floats:
        """Names reach further through a long lens, and from high up, where the land is seen as a map."""
        height = (view.pose.position[2] - self.world.site.floor) / self.world.height_scale
        zoom = _USUAL_TANGENT / view.half_extent[1] * max(height / _USUAL_HEIGHT, 1)
        zoomed: Floats = self.gazetteer.reaches * zoom
        return zoomed.clip(max=_MAX_REACH * view.far)

    def _label(self, landmark: Landmark, anchor: Floats) -> Label:
        x, y, z = anchor.tolist()
        height = ""
        if landmark.kind == "summit":
            height = height_text(self.gazetteer.summit_height((x, y, z)), self.units)
        return label_for(landmark, (x, y, z), height, self.fonts)


def boxes_of(labels: Sequence[Label], view: View) -> Floats:
    """Return the labels' boxes, shape (n, 4). One that is behind the eye is far off the picture."""
    rows = np.array([(*each.at, each.half_width, each.height) for each in labels]).reshape(-1, 5)
    right, up, depth = view.axes @ (rows[:, :3] - view.eye).T
    em, (half_width, height) = em_for(view.size), rows[:, 3:].T
    scale = view.focal / em / np.maximum(depth, 1e-9)
    x, y = view.size[0] / 2 / em + right * scale, view.size[1] / 2 / em - up * scale
    y[depth <= 0] = -1e6
    return np.array([x - half_width, y - height, x + half_width, y]).T


def gaps_between(boxes: Floats, others: Floats) -> Floats:
    """Return the gap between each box and each of the others, shape (n, m). An overlap is negative."""
    apart = np.maximum(boxes[:, None, :2] - others[:, 2:], others[:, :2] - boxes[:, None, 2:])
    return np.maximum(apart[..., 0], apart[..., 1])


def _fitted(
    labels: list[Label], views: list[View], obstacles: Obstacles, gaps: Floats, is_of_land: Bools
) -> list[Label]:
    """Take labels in order, while each has a gap round it in every view, and its sort is not too many."""
    layouts, chosen = [boxes_of(labels, view) for view in views], list[int]()

    def is_clear_of(others: list[Floats]) -> Bools:
        return np.asarray(
            np.min([each.min(axis=1) for each in map(gaps_between, layouts, others)], axis=0) > gaps
        )

    corner = np.divide(views[0].size, em_for(views[0].size))
    is_open = np.minimum(layouts[0][:, :2], corner - layouts[0][:, 2:]).min(axis=1) > gaps / 2
    if obstacles:
        is_open &= is_clear_of([np.array(obstacles)] * len(views))
    is_nameless = np.array([not each.landmark.name for each in labels], bool)
    while len(chosen) < MAX_LABELS and is_open.any():
        chosen.append(index := int(is_open.argmax()))
        is_open &= is_clear_of([boxes[index : index + 1] for boxes in layouts])
        for sort, most in ((is_of_land, _MAX_OF_LAND), (is_nameless, _MAX_NAMELESS)):
            if sort[chosen].sum() == most:
                is_open[sort] = False
    return [labels[index] for index in chosen]
