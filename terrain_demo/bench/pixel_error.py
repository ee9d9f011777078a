"""Measuring pixel error: how far on screen each drawn point is from the true ground above or below it."""

from collections.abc import Callable

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32, View


def drawn_points(depth: Floats32, view: View) -> Floats:
    """Unproject a depth picture. Return the world position of each pixel that is not sky, shape (n, 3)."""
    rows, columns = np.nonzero(np.isfinite(depth))
    right, up = (columns + 0.5 - view.size[0] / 2) / view.focal, (view.size[1] / 2 - rows - 0.5) / view.focal
    rays = np.column_stack([right, up, np.ones(len(rows))]) @ view.axes
    points: Floats = view.eye + rays * depth[rows, columns, None]
    return points


def pixel_errors(points: Floats, view: View, ground: Callable[[Floats, Floats], Floats]) -> Floats:
    """Return each point's error in pixels, shape (n,). `ground(x, y)` gives the true heights in metres."""
    true = np.column_stack([points[:, :2], ground(points[:, 0], points[:, 1])])
    drawn_at, true_at = ((each - view.eye) @ view.axes.T for each in (points, true))
    apart = drawn_at[:, :2] / drawn_at[:, 2:] - true_at[:, :2] / np.maximum(true_at[:, 2:], 1e-9)
    errors: Floats = np.linalg.norm(apart, axis=1) * view.focal
    return errors


def sampled_errors(
    depth: Floats32, view: View, ground: Callable[[Floats, Floats], Floats], max_count: int
) -> Floats:
    """Return the errors of up to `max_count` pixels, always the same ones, since `ground` can be slow."""
    chosen = np.zeros(depth.size, np.bool_)
    chosen[np.random.default_rng(0).choice(depth.size, min(max_count, depth.size), replace=False)] = True
    points = drawn_points(np.where(chosen.reshape(depth.shape), depth, np.inf), view)
    return pixel_errors(points, view, ground) if len(points) else np.empty(0)
