"""Pictures of real maps, from the folder of samples."""

from pathlib import Path

import terrain_demo as td
from art.manual.sheets import save

_TOURED = {"white-mountains": "N44W072.hgt", "kauai": "N22W160v2.3a.hgt.zip"}
_OVER_ZION = 16000, -5500, 24500, 0, -50.5


def tours(samples: Path) -> None:
    for name, file in _TOURED.items():
        with td.Terrain(samples / file) as land:
            save(name, [land.render()], 1, 960)


def zion(samples: Path) -> None:
    folder = samples / "geo" / "zion"
    look = {"colour": "#2038e0", "width": 2.5, "outline": "white", "fill": "none"}
    boundary = {"file": folder / "zion.gpkg", **look}
    with td.Terrain(folder / "srtm.tif", drape="height", contours=100, layers=[boundary]) as land:
        picture = land.render(_OVER_ZION, size=(2240, 1400), fov=56, weather="clear", labels=False)
    save("zion", [picture], 1, 1120)
