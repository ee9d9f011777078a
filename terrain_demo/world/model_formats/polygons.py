"""Cutting a face of many corners into triangles."""

from collections.abc import Sequence

Corner = Sequence[float]
Flat = tuple[float, float]

MOST_CORNERS = 256  # clipping is cubic at worst, so larger faces are fanned


def triangulate(corners: Sequence[Corner]) -> list[tuple[int, int, int]]:
    """Ear clipping, as a fan would cover the notch of a concave face."""
    left = list(range(len(corners)))
    triangles = []
    points = _flattened(corners)
    is_convex = all(_turn(points[i - 2], points[i - 1], points[i]) >= 0 for i in left)
    while not is_convex and 3 < len(left) <= MOST_CORNERS:
        ears = ((left[i - 2], left[i - 1], left[i]) for i in range(len(left)))
        ear = next(
            (ear for ear in ears if _is_ear(points[ear[0]], points[ear[1]], points[ear[2]], points)), None
        )
        if ear is None:  # the face crosses itself
            break
        triangles.append(ear)
        left.remove(ear[1])
    return triangles + [(left[0], left[i], left[i + 1]) for i in range(1, len(left) - 1)]


def _flattened(corners: Sequence[Corner]) -> list[Flat]:
    """Seen along the axis from which the face looks largest and anticlockwise."""

    def area(points: list[Flat]) -> float:
        return sum(_turn(points[0], points[i - 1], points[i]) for i in range(2, len(points)))

    views = [[(corner[x], corner[y]) for corner in corners] for x, y in ((0, 1), (1, 2), (2, 0))]
    signed, view = max(((area(view), view) for view in views), key=lambda pair: abs(pair[0]))
    return view if signed > 0 else [(y, x) for x, y in view]


def _is_ear(a: Flat, b: Flat, c: Flat, points: list[Flat]) -> bool:
    others = (point for point in points if point not in (a, b, c))
    return _turn(a, b, c) > 0 and all(min(_turn(a, b, p), _turn(b, c, p), _turn(c, a, p)) < 0 for p in others)


def _turn(a: Flat, b: Flat, c: Flat) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
