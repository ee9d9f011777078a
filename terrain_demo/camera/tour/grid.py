"""The coarse grid of heights from which a tour is planned, with a measure of each sample's interest.

The tour modules hold positions as complex numbers, x + iy, so that a direction is a number of length one.
A bearing is its angle: radians anticlockwise from east.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools, Floats, Ints
from terrain_demo.camera.path import CLEARANCE
from terrain_demo.camera.tour.peaks import main_peaks
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import conditions_at
from terrain_demo.sky.ephemeris import Observer
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.vegetation import MAX_PLANT_HEIGHT

ComplexPoints = NDArray[np.complexfloating[Any, Any]]

_SEARCH_SAMPLES, _GRID_SAMPLES = 128**2, 160**2
_GRID_SCALES = 30.0  # the grid's width in multiples of its scale, if the land is that wide
_PEAKS = 6
MARGIN = 0.8  # how far a tour keeps inside the grid, in multiples of its scale
_CLEARANCE = 0.12  # in multiples of the scale, as are the next two
_FOOT_DISTANCES = np.array([0.3, 0.6, 1.2])
_BOLD_JUT = 0.15
_SHORE_SLOPE = 0.04  # a shore is worth as much as hills of this steepness
_NOTICED_SLOPE = 0.15
_SUN_SLOPE = 0.4  # at the default TIME_OF_DAY


class HeightGrid:
    """A land's heights at about `count` samples, evenly spread between two corners."""

    def __init__(self, land: Land, corners: Floats, count: int) -> None:
        self.corners, self.extent = corners, corners[1] - corners[0]
        sides = np.clip(np.rint(self.extent * np.sqrt(count / self.extent.prod())), 8, count // 40).astype(
            int
        )
        self.x, self.y = (np.linspace(corners[0, axis], corners[1, axis], sides[axis]) for axis in (0, 1))
        self.step = self.extent / (sides - 1)
        self.places: ComplexPoints = self.x + 1j * self.y[:, None]
        self.heights = ground_at(land, self.places)
        self.is_water: Bools = self.slopes() < 1e-7

    def nearest(self, places: ComplexPoints) -> Ints:
        """Return the flat index of the sample nearest each position, clamped to the edges."""
        column = np.clip((places.real - self.x[0]) / self.step[0] + 0.5, 0, len(self.x) - 1)
        row = np.clip((places.imag - self.y[0]) / self.step[1] + 0.5, 0, len(self.y) - 1)
        return np.asarray(row.astype(np.int64) * len(self.x) + column.astype(np.int64))

    def blurred(self, field: Floats, radius: float) -> Floats:
        """Blur a field that has a value for each sample, by a Gaussian with a sigma of `radius` metres."""
        across, up = (np.exp(-0.5 * ((axis - axis[:, None]) / radius) ** 2) for axis in (self.x, self.y))
        for weights in (across, up):  # not with @, whose threads stall on a busy machine
            field = np.einsum("ij,kj->ik", weights / weights.sum(axis=1, keepdims=True), field)
        return field

    def height_range(self) -> float:
        """Return the relief in metres, ignoring the lowest few samples, which may be stray pits."""
        return float(self.heights.max() - np.percentile(self.heights, 0.5))

    def relief_near(self, place: complex) -> float:
        """Return the relief in metres within sight of a place: where it is steep enough to be noticed."""
        rise = np.abs(self.heights - self.heights.take(self.nearest(np.asarray(place))))
        is_seen = rise >= _NOTICED_SLOPE * np.abs(self.places - place)
        return float(rise.max(where=is_seen, initial=0.0))

    def slopes(self) -> Floats:
        """Return the steepness at each sample, as rise over run."""
        return np.asarray(np.hypot(*np.gradient(self.heights, *self.step[::-1])))

    def inset(self, places: ComplexPoints) -> Floats:
        """Return each position's distance in metres inside the grid's edge; it is negative outside."""
        offset = places - complex(*self.corners.mean(axis=0))
        return np.asarray(
            np.minimum(self.extent[0] / 2 - np.abs(offset.real), self.extent[1] / 2 - np.abs(offset.imag))
        )

    def kept_inside(self, places: ComplexPoints, margin: float) -> ComplexPoints:
        """Clamp positions to at least `margin` metres inside the edge."""
        (west, south), (east, north) = self.corners[0] + margin, self.corners[1] - margin
        return np.asarray(places.real.clip(west, east) + 1j * places.imag.clip(south, north))


class PlanningGrid(HeightGrid):
    """The part of a land round `focus`, or else its most rugged part, with its peaks, valleys and water.

    `whole` is a coarser grid of all the land. `scale` is the tour's unit of length, and `clearance` is its
    least height above the ground, both in metres.
    """

    def __init__(
        self,
        land: Land,
        bounds: Floats,
        latitude: float,
        focus: complex | None = None,
        min_clearance: float = 0.0,
    ) -> None:
        self.sun_bearing = sun_bearing(latitude)
        self.whole = whole = HeightGrid(land, bounds, _SEARCH_SAMPLES)
        self.has_edge = land.samples is not None
        min_scale = 100.0 if self.has_edge else max(float(whole.extent.max()) / _GRID_SCALES, 300.0)
        # Every length in a tour is a multiple of this. It is about the height of the hills, unless the
        # samples are too far apart to show them from so near, or the map is too small to stand back in.
        # Trees give a coarse map detail of their own, so it bears being seen from nearer.
        grain = max(land.cell) * (0.5 if land.has_trees and self.has_edge else 1.0)
        self.scale = min(
            max(whole.height_range() if focus is None else whole.relief_near(focus), 12 * grain, min_scale),
            float(np.sqrt(whole.extent.prod())) / 12,
            float(whole.extent.min()) / 5,
            land.view_distance / 15,
        )
        centre = self._most_rugged_place() if focus is None else focus
        half = np.minimum(_GRID_SCALES * self.scale, whole.extent) / 2
        middle = np.clip([centre.real, centre.imag], whole.corners[0] + half, whole.corners[1] - half)
        super().__init__(land, np.array([middle - half, middle + half]), _GRID_SAMPLES)

        self.relief = max(self.height_range(), 1e-6)
        # 1 where neither a hill nor a tree could break the skyline
        self.flatness = 0.0 if land.has_trees else max(1 - 10 * self.relief / self.scale, 0)
        self.coarseness = min(22 * grain / self.scale, 1)  # 1 where near ground is only a blur
        wanted = _CLEARANCE * (1 + 0.7 * self.coarseness) * self.scale
        self.clearance = safe_clearance(land, max(wanted, min_clearance))
        # A little above that, so that a level flight needs no lifting.
        self.lowest: Floats = (
            np.maximum(self.heights, self.blurred(self.heights, 0.3 * self.scale)) + 1.05 * self.clearance
        )
        indices, prominences = main_peaks(self.heights, _PEAKS)
        self.peaks: ComplexPoints = self.places.ravel()[indices]
        self.peak_weights: Floats = prominences / self.relief
        hollows = self.blurred(self.heights, 1.2 * self.scale) - self.blurred(self.heights, 0.2 * self.scale)
        self.valleys: Floats = np.clip(hollows / (0.2 * self.relief), -1, 1)  # 1 in a deep one, -1 on a crest
        self.jut = self._jut()
        # 1 where no slope catches the eye, and it goes to the water and the woods instead.
        self.gentleness = float(np.clip(1.25 - self.jut.max() / (_BOLD_JUT * self.scale), 0, 1))
        self.woods = np.zeros(self.places.shape)  # 1 under a closed canopy
        if land.has_trees and self.gentleness:
            patch = land.patch(self.places.real.ravel(), self.places.imag.ravel())
            self.woods[:] = patch.forest.reshape(self.places.shape)
        self.interest = self._interest()

    def _most_rugged_place(self) -> complex:
        """Return the middle of the steepest ground, favouring high ground, or else of a lowland's shore."""
        whole, radius = self.whole, 3 * self.scale
        rise = whole.heights - np.percentile(whole.heights, 5)
        slopes, water = whole.slopes(), whole.blurred(whole.is_water.astype(np.float64), radius)
        rugged = whole.blurred(slopes * np.maximum(rise, 0), radius)
        shores = _SHORE_SLOPE * whole.height_range() * 4 * water * (1 - water)
        return complex(whole.places.take(np.maximum(rugged, shores).argmax()))

    def _jut(self) -> Floats:
        """Return how boldly each sample stands over the ground near it, in metres.

        It is the most that the rise from any foot, times the sine of its angle, comes to. So the rim of a
        canyon counts for more than the top of a plateau, though that is higher.
        """
        jut = np.zeros(self.places.shape)
        for step in np.outer(_FOOT_DISTANCES * self.scale, 1j ** np.arange(0, 4, 0.5)).ravel():
            rise = np.maximum(self.heights - self.heights.take(self.nearest(self.places + step)), 0)
            jut = np.maximum(jut, rise**2 / np.hypot(rise, abs(step)))
        return jut

    def _interest(self) -> Floats:
        """Rate each sample as something to look at: about 1 for a steep flank, and below 0 for water."""
        slopes = self.slopes()
        steep = _normalized(slopes)
        high = np.maximum(1 - (self.heights.max() - self.heights) / self.relief, 0)
        high = np.maximum(high, self.blurred(_normalized(self.jut), 0.3 * self.scale))
        to_peaks = np.abs(self.places[..., None] - self.peaks) / (0.8 * self.scale)
        near_peaks = (np.exp(-(to_peaks**2)) * self.peak_weights).sum(axis=-1)
        # Shape shows where sunlight varies from place to place, and hardly at all on a wall in shade.
        north, east = np.gradient(self.heights, *self.step[::-1])
        light = np.maximum(_SUN_SLOPE - east * np.cos(self.sun_bearing) - north * np.sin(self.sun_bearing), 0)
        light_contrast = _normalized(np.abs(light - self.blurred(light, 0.3 * self.scale)))
        shapely = (steep + light_contrast) / 2 * (0.45 + 0.55 * high) + 0.6 * near_peaks
        woods = self.blurred(self.woods, 0.4 * self.scale)
        shapely += self.gentleness * 2 * woods * (1 - woods)  # the edges of woods
        if not self.has_edge:  # the markers are in the middle of the bounds
            shapely *= np.interp(
                self.whole.inset(self.places) / self.whole.extent.min(), [0.1, 0.27], [0.3, 1]
            )
        return np.where(self.is_water, -0.15, shapely * np.minimum(0.35 + 0.65 * light / _SUN_SLOPE, 1))


def _normalized(field: Floats) -> Floats:
    """Scale a field so that its high values are about 1, and cap its outliers."""
    much = max(float(np.percentile(field, 97)), 0.1 * float(field.max()), 1e-9)
    return np.asarray(np.minimum(field / much, 1.3))


def sun_bearing(latitude: float) -> float:
    """Return the sun's bearing at the default hour and date, so that neither of those moves a flight."""
    east, north, _ = conditions_at(Settings(), Observer(latitude), 0.0).heavens.sun
    return math.atan2(north, east)


def safe_clearance(land: Land, wanted: float) -> float:
    """Return a little over `wanted` metres above the ground, or more if that would not clear the trees."""
    # A map's hills may be hardly higher than its trees. Endless land is flown faster, and needs more room.
    over_trees = (1.2 if land.samples else 2.0) * MAX_PLANT_HEIGHT * land.has_trees
    return max(wanted, over_trees) + 2 * CLEARANCE


def ground_at(land: Land, places: ComplexPoints) -> Floats:
    """Return the height of the ground in metres, in the shape of `places`."""
    return land.ground(places.real.ravel(), places.imag.ravel()).reshape(places.shape)
