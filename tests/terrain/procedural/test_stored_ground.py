"""The built-in world has the heights that version 0.1.0 gave it, on every kind of landform and far out."""

import numpy as np
import pytest

HEIGHTS = {
    (1100, 6900): 2545.397,
    (2300, 5100): 973.776,
    (-5800, 7000): 1938.79,
    (7002, 8800): 1519.179,
    (-150, 380): 238.172,
    (-400, 200): 164.024,
    (-1050, -1420): 136.86,
    (-1500, -4000): 12.204,
    (-1900, -4200): 141.491,
    (7800, -1500): 254.648,
    (6400, -3000): 110.794,
    (5300, -2600): 112.141,
    (2060, 440): 102.038,
    (1400, 2300): 100.0,
    (7350, -4150): 112.395,
    (-3600, -100): 386.464,
    (-21000, 14000): 347.481,
    (9990000, -9975000): 616.409,
    (-9980000, 9960000): 133.764,
}


def test_the_ground_has_not_moved(built_in):
    x, y = np.array(list(HEIGHTS), float).T
    assert built_in.land.ground(x, y) == pytest.approx(list(HEIGHTS.values()), abs=0.003)
