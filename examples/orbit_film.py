"""Film an orbit round the summit of a map: `python orbit_film.py [ELEVATION_FILE]`."""

import json
import sys
from pathlib import Path

import numpy as np

import terrain_demo as td


def made_up_hills() -> np.ndarray:
    """Return an island of filtered noise, in metres."""
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(257), np.fft.fftfreq(257)))
    noise = np.fft.rfft2(np.random.default_rng(3).normal(size=(257, 257)))
    hills = np.fft.irfft2(noise / (frequency + 0.01) ** 2.2, (257, 257))
    return np.asarray((hills - hills.min()) / np.ptp(hills) * 600 * np.outer(*[np.hanning(257)] * 2) - 30)


opened = td.Terrain(sys.argv[1]) if sys.argv[1:] else td.Terrain(made_up_hills(), cell_size=15, sea_level=0)
with opened as land:
    west, south, east, north = land.bounds
    x, y = np.meshgrid(np.linspace(west, east, 200), np.linspace(south, north, 200))
    heights = land.height(x, y)
    top = heights.argmax()
    radius = 0.3 * min(east - west, north - south)

    # A path file is YAML, so JSON will do.
    keys = []
    for heading in range(0, 361, 30):
        back = -radius * np.sin(np.radians(heading)), -radius * np.cos(np.radians(heading))
        at = [x.flat[top] + back[0], y.flat[top] + back[1], heights.flat[top] + 0.15 * radius]
        keys.append({"t": heading / 30, "at": at, "heading": heading, "pitch": -15})
    Path("orbit.pth").write_text(json.dumps({"keys": keys}))

    print(land.video("orbit.webp", path="orbit.pth", size=(320, 180), frames=24, fps=8, antialias=1))
