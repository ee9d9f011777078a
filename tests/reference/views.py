"""The views that have a reference picture, and how each is drawn through the command line."""

import shlex
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from terrain_demo.cli import main

PICTURES = Path(__file__).parent / "pictures"
SIZE = "288x162"

# The arguments of `shot`. With --camera the time is zero, so clouds, ripples and lamps stand still.
# Many views are near the castle because they then share tiles, which are most of the cost.
CASTLE = "--camera=-205,240,285,21,-10"
VIEWS = {
    "castle": CASTLE,
    "farm": "--camera=-1090,-1425,156,34,-14",
    "canyon": "--path canyon.pth --at 20",
    "mountains": "--camera=-749,4393,860,341,7",
    "forest": "--camera=-700,700,150,300,-8",
    "lake": "--camera=300,1250,112,0,2",
    "high_up": "--camera=0,-2500,4500,10,-35",
    "dusk": "--camera=-50,385,280,272,-1 --set TIME_OF_DAY=18.3",
    "night": f"{CASTLE} --set TIME_OF_DAY=22.5",
    "rain": f"{CASTLE} --set WEATHER=rain",
    "snow": f"{CASTLE} --set WEATHER=snow",
    "fog_at_dawn": f"{CASTLE} --set WEATHER=fog --set TIME_OF_DAY=6.2",
    "quality_low": f"{CASTLE} --set QUALITY=low",
    "crater": '--camera=-205,250,275,21,-25 --exec "load crater.edits"',
    "quality_high": "--camera=-190,290,265,24,-6 --set QUALITY=high",
    "debug_lod": f"{CASTLE} --set DEBUG_VIEW=lod --set DRAW_OCTREE=1",
    "minimap": "island.npy --path island.pth --at 20 --set SEA_LEVEL=0 --set DRAW_MAP=1",
    "map_with_sea": "island.npy --camera=250,150,420,45,-17 --set SEA_LEVEL=0",
    "map_with_drape": "island.npy --camera=1280,-300,1500,0,-45 --set DRAPE=drape.png",
}

TEXT_FILES = {
    "canyon.pth": """
keys:
  - {t: 0, at: [2600, -505, 158], heading: 96, pitch: -2}
  - {t: 20, at: [3750, -1560, 152], heading: 125, pitch: -1, roll: -6}
  - {t: 30, at: [4500, -1650, 155], heading: 90, pitch: -1}
""",
    "island.pth": """
keys:
  - {t: 0, at: [400, 400, 600]}
  - {t: 20, at: [2000, 700, 600], heading: 290, pitch: -20}
  - {t: 40, at: [1500, 2100, 600]}
""",
    "crater.edits": """
edits:
  - crater: [-195, 305, 22, 10]
  - scorch: [-172, 347, 9, 248]
""",
}


def write_inputs(folder):
    """Write the files that the views name: paths, edits, an island's heights and a drape for it."""
    for name, text in TEXT_FILES.items():
        (folder / name).write_text(text, encoding="utf-8")

    # RandomState is used because NumPy promises that its numbers will never change.
    random = np.random.RandomState(1)
    y, x = np.mgrid[-1:1:257j, -1:1:257j]
    heights = 520 * np.exp(-3.5 * (x * x + y * y)) - 90
    for frequency in np.geomspace(3, 70, 40):
        angle, phase = random.uniform(0, 2 * np.pi, 2)
        heights += 60 / frequency * np.sin(frequency * (x * np.cos(angle) + y * np.sin(angle)) + phase)
    np.save(folder / "island.npy", heights.astype(np.float32))

    patches = Image.fromarray(random.randint(50, 210, (8, 8, 3)).astype(np.uint8))
    patches.resize((256, 256), Image.Resampling.NEAREST).save(folder / "drape.png")


def draw(name, more_arguments=""):
    """Return a view as 8-bit RGB, shape (rows, columns, 3). It is drawn where there is no terrain.cfg."""
    with TemporaryDirectory() as folder, chdir(folder):
        write_inputs(Path(folder))
        status = main(
            shlex.split(f"shot -o shot.png --size {SIZE} --set QUALITY=medium {VIEWS[name]} {more_arguments}")
        )
        assert status == 0, f"`shot` ended with status {status} for the view {name}"
        return read_picture("shot.png")


def reference_file(name):
    return PICTURES / f"{name}.png"


def read_picture(file):
    with Image.open(file) as picture:
        return np.asarray(picture.convert("RGB"))
