"""A route in the world: a bold line behind the marker, a faint one ahead, and a dot at each end."""

import numpy as np

from terrain_demo.base.geometry import Floats, View
from terrain_demo.effects.ribbons import Ribbon, RibbonDraw, Stroke
from terrain_demo.world.tracks.route import Route

ROUTE_COLOUR = 255, 122, 26
# A bright core shows on woods and at dusk, and a dark outline on snow, sand and sky.
_DONE = Stroke(ROUTE_COLOUR, 6.0, (40, 12, 0, 235), 1.8)
_AHEAD = Stroke((255, 255, 255, 200), 2.0, (0, 0, 0, 120), 1.0)
_SHADOW = Stroke((10, 8, 6, 120), 3.0, (0, 0, 0, 0), 0.0)
_DROP = Stroke((255, 190, 130, 110), 1.2, (0, 0, 0, 0), 0.0)
_END = Stroke((255, 255, 255), 11.0, (40, 12, 0, 235), 2.5)
_HIDDEN = 0.3  # of the line's opacity, which is left where a hill hides it
_DROPS = 160  # lines from a flown track to the ground, by which its height can be seen


class RouteLine:
    """The ribbons of one route. A long one takes some time to make, and then no more to draw."""

    def __init__(self, route: Route, is_flown: bool) -> None:
        gaps = np.flatnonzero(~route.is_joined) + 1

        def ribbon(points: Floats) -> Ribbon:
            return Ribbon(np.insert(points, gaps, np.nan, axis=0), np.insert(route.progress, gaps, np.nan))

        self._line = ribbon(route.points)
        self._ends = Ribbon(np.array([route.points[0], (np.nan,) * 3, route.points[-1]]), np.array([0, 0, 1]))
        self._under: list[tuple[Ribbon, Stroke]] = []
        if is_flown:
            feet = np.column_stack([route.points[:, :2], route.floor])
            every = np.unique(route.progress.searchsorted(np.linspace(0, 1, _DROPS)))
            drops = np.stack([route.points[every], feet[every], np.full((len(every), 3), np.nan)], axis=1)
            self._under = [(ribbon(feet), _SHADOW), (Ribbon(drops, route.progress[every].repeat(3)), _DROP)]

    def drawn(self, view: View, progress: float, whole: float, reach: float) -> list[RibbonDraw]:
        """Return the line as far as `progress`. The rest of it is as bold as `whole` says, from 0 to 1.

        It fades out `reach` metres from the eye.
        """
        draws = []
        for ribbon, stroke in self._under:
            draws.append(ribbon.drawn(view, stroke, end=progress))
            draws += [ribbon.drawn(view, stroke, whole, start=progress)] if whole and progress < 1 else []
        if progress < 1:
            draws.append(self._line.drawn(view, _AHEAD, 1 - whole, start=progress))
            draws += [self._line.drawn(view, _DONE, whole, _HIDDEN, start=progress)] if whole else []
        draws.append(self._line.drawn(view, _DONE, 1.0, _HIDDEN, end=progress))
        return [each._replace(reach=reach) for each in (*draws, self._ends.drawn(view, _END))]
