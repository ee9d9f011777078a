"""Smoothing values along a flight, and raising its keys clear of the ground."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from terrain_demo.base.geometry import Floats
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.tour.grid import ComplexPoints, ground_at
from terrain_demo.terrain.heightfield import Land

_MAX_PROBES = 24_000


def smoothed(values: Floats, radius: int, loop: bool) -> Floats:
    """Filter with a Hann window that spans `radius` values to either side."""
    window = np.hanning(2 * radius + 3)[1:-1]
    return np.convolve(np.pad(values, radius, "wrap" if loop else "edge"), window / window.sum(), "valid")


def upper_envelope(values: Floats, radius: int, loop: bool) -> Floats:
    """Return a smooth curve that is nowhere below the values."""
    highest = sliding_window_view(np.pad(values, radius, "wrap" if loop else "edge"), 2 * radius + 1).max(
        axis=1
    )
    return smoothed(highest, radius, loop)


def resample_evenly(line: ComplexPoints, count: int) -> ComplexPoints:
    """Return `count` points at equal distances along a polyline, both ends included."""
    along = distances_along(line)
    return np.asarray(np.interp(np.linspace(0, along[-1], count), along, line))


def distances_along(line: ComplexPoints) -> Floats:
    """Return the distance along a polyline to each of its points."""
    return np.cumsum(np.abs(np.diff(line, prepend=line[0])))


def raise_above_ground(
    land: Land, places: ComplexPoints, altitudes: Floats, clearance: float, loop: bool
) -> Floats:
    """Raise the keys' altitudes until the spline through them is `clearance` metres above the ground."""
    pieces = len(places) - (not loop)
    wanted = 3 * distances_along(places)[-1] / min(land.cell)
    probes = math.ceil(min(max(wanted / pieces, 8), _MAX_PROBES / pieces))
    times = np.arange(pieces * probes) / probes

    def flown() -> Floats:
        keys = [Key(index, (at.real, at.imag, altitudes[index])) for index, at in enumerate(places.tolist())]
        return FlightPath("", [*keys, Key(len(keys), keys[0].at)] if loop else keys, loop).sample(times)

    x, y, z = flown()[:, :3].T
    floor = ground_at(land, x + 1j * y) + clearance
    while (lack := (floor - z).reshape(pieces, probes).max(axis=1)).max() > 0:
        before, after = (np.roll(lack, 1), lack) if loop else (np.r_[0, lack], np.r_[lack, 0])
        needed = np.maximum(before, after)
        altitudes = altitudes + upper_envelope(np.where(needed > 0, needed + 0.1 * clearance, 0), 3, loop)
        z = flown()[:, 2]
    return altitudes
