"""Dig a crater in the built-in world, measure it, look at it and export it as a GeoTIFF."""

import numpy as np

import terrain_demo as td

X, Y = 900, 900

with td.Terrain(size=(640, 360), view_distance=6000) as land:
    x, y = np.meshgrid(np.arange(X - 300, X + 300, 2), np.arange(Y - 300, Y + 300, 2))
    before = land.height(x, y)
    land.run(f"crater {X} {Y} 120 40")
    dug = np.maximum(before - land.height(x, y), 0)
    print(f"{dug.sum() * 2 * 2:,.0f} cubic metres were dug, to a depth of {dug.max():.0f} m.")

    land.render((X, Y - 420, land.height(X, Y) + 260, 0, -27)).save("crater.png")
    print(land.export("crater.tif", region=(X - 300, Y - 300, X + 300, Y + 300), step=2))
