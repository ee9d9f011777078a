"""A plain flight for any map: once round it, a little above whatever is near."""

from dataclasses import replace

import numpy as np

from terrain_demo.geometry import aim
from terrain_demo.land.ground import Land, height_at
from terrain_demo.world.path import FlightPath, Key

_KEYS = 48
_SECONDS = 150.0


def circuit(land: Land, samples: tuple[int, int]) -> FlightPath:
    extent = (np.array(samples) - 1) * land.cell
    grid_x, grid_y = np.meshgrid(np.linspace(0, extent[0], 200), np.linspace(0, extent[1], 200))
    heights = height_at(land, grid_x, grid_y)
    # On a wide map, keep the speed within reason and stay by the highest ground.
    radii = np.minimum(0.3 * extent, 110 * max(land.cell))
    summit = np.array([grid_x.flat[heights.argmax()], grid_y.flat[heights.argmax()]])
    centre = np.clip(summit, radii + 0.2 * extent - 1e-9, 0.8 * extent - radii + 1e-9)

    turn = np.arange(_KEYS) * 2 * np.pi / _KEYS
    outward = np.column_stack([np.sin(turn), -np.cos(turn)])
    places = centre + radii * outward
    reach = np.linspace(-0.2, 0.2, 15) * radii.max()
    nearby = height_at(land, places[:, 0, None, None] + reach, places[:, 1, None, None] + reach[:, None])
    floor = nearby.max(axis=(1, 2))
    floor = np.max([np.roll(floor, shift) for shift in range(-2, 3)], axis=0)
    floor = np.mean([np.roll(floor, shift) for shift in range(-2, 3)], axis=0)
    altitude = floor + 0.05 * radii.max() + 3

    # Look between the way ahead and the middle, so that the map fills the picture rather than its edge.
    gaze = radii * (np.column_stack([np.cos(turn), np.sin(turn)]) - 1.2 * outward)
    drop = np.minimum(altitude - np.median(heights), 0.5 * radii.max())
    headings, pitches = aim(np.column_stack([gaze, -drop]))
    keys = [
        Key(_SECONDS * index / _KEYS, (x, y, altitude[index]), headings[index], pitches[index] - 5, roll=-2)
        for index, (x, y) in enumerate(places.tolist())
    ]
    keys.append(replace(keys[0], t=_SECONDS))
    return FlightPath("a circuit of the map", keys, loop=True)
