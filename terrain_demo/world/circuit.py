"""A plain flight for any land: once round it, a little above whatever is near."""

from dataclasses import replace

import numpy as np

from terrain_demo.geometry import Floats, aim
from terrain_demo.land.ground import Land, height_at
from terrain_demo.land.plants import TALLEST
from terrain_demo.world.path import FlightPath, Key

_KEYS = 48
_SECONDS = 150.0


def circuit(land: Land, bounds: Floats) -> FlightPath:
    extent = bounds[1] - bounds[0]
    grid_x, grid_y = (each.ravel() for each in np.meshgrid(*np.linspace(bounds[0], bounds[1], 150).T))
    heights = land.ground(grid_x, grid_y)
    # On a wide map, keep the speed within reason and stay by the highest ground.
    radii = np.minimum(0.3 * extent, max(110 * max(land.cell), 10_000))
    summit = np.array([grid_x[heights.argmax()], grid_y[heights.argmax()]])
    room = np.maximum(0.3 * extent - radii, 0)
    centre = np.clip(summit, bounds.mean(axis=0) - room, bounds.mean(axis=0) + room)

    turn = np.arange(_KEYS) * 2 * np.pi / _KEYS
    outward = np.column_stack([np.sin(turn), -np.cos(turn)])
    places = centre + radii * outward
    reach = np.linspace(-0.2, 0.2, 15) * radii.max()
    nearby = height_at(land, places[:, 0, None, None] + reach, places[:, 1, None, None] + reach[:, None])
    floor = nearby.max(axis=(1, 2))
    floor = np.max([np.roll(floor, shift) for shift in range(-2, 3)], axis=0)
    floor = np.mean([np.roll(floor, shift) for shift in range(-2, 3)], axis=0)
    altitude = floor + 0.05 * radii.max() + (TALLEST if land.has_trees else 0) + 3

    # Look between the way ahead and the middle, so that the map fills the picture rather than its edge.
    gaze = radii * (np.column_stack([np.cos(turn), np.sin(turn)]) - 2.0 * outward)
    drop = np.minimum(altitude - np.median(heights), 0.5 * radii.max())
    headings, pitches = aim(np.column_stack([gaze, -drop]))
    keys = [
        Key(_SECONDS * index / _KEYS, (x, y, altitude[index]), headings[index], pitches[index] - 5, roll=-2)
        for index, (x, y) in enumerate(places.tolist())
    ]
    keys.append(replace(keys[0], t=_SECONDS))
    return FlightPath("a circuit", keys, loop=True)
