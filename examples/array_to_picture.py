"""Draw a volcano from a numpy array, in the morning and in the evening."""

import numpy as np

import terrain_demo as td

CELL = 20.0  # metres between samples

# Rows run from north to south. Here x and y are metres from the middle.
y, x = np.mgrid[128:-129:-1, -128:129] * CELL
distance, bearing = np.hypot(x, y), np.arctan2(x, y)
cone = 1500 * np.exp(-distance / 900)
crater = 900 * np.exp(-((distance / 230) ** 2))
gullies = np.abs(np.sin(9 * bearing + np.sin(distance / 170) + 2 * np.sin(4 * bearing)))
heights = cone * (1 + 0.08 * gullies * np.tanh(distance / 600) ** 2) - crater - 200

with td.Terrain(heights, cell_size=CELL, sea_level=0, size=(640, 360)) as land:
    print(land)
    camera = (2560, -700, 1900, 0, -33)  # x, y, z, heading, pitch
    land.render(camera, time_of_day=7).save("volcano-morning.png")
    land.render(camera, time_of_day=18).save("volcano-evening.png")
