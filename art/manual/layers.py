"""Areas, lines and named points on the built-in world."""

import numpy as np

import terrain_demo as td
from art.manual.sheets import save
from terrain_demo.base.geometry import Floats

_GAP = np.full((1, 2), np.nan)


def _ring(x: float, y: float, radius: float) -> Floats:
    turn = np.linspace(0, 2 * np.pi, 14)[:-1]
    reach = radius * (1 + 0.2 * np.sin(3 * turn + x) + 0.1 * np.cos(5 * turn))
    return np.column_stack([x + reach * np.cos(turn), y + reach * np.sin(turn)])


def layers() -> None:
    share = np.linspace(0, 1, 400)
    trail = np.column_stack(
        [-100 + 2600 * np.sin(2.2 * share) + 200 * np.sin(16 * share), -900 + 5400 * share**1.7]
    )
    layers = [
        {"area": np.vstack([_ring(-1300, 700, 750), _GAP, _ring(-1350, 600, 220)])},
        {"area": _ring(550, 350, 380), "fill_opacity": 0.3},
        trail,
        {"points": trail[[40, 190, 330]], "names": ["Trailhead", "Spring", "Lookout"], "colour": "#e02020"},
    ]
    with td.Terrain(layers=layers, quality="high", labels=True) as land:
        save("layers", [land.render(camera=(0, -2100, 1250, 0, -16), size=(1280, 720))], 1, 960)
