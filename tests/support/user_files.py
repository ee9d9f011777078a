"""A small sound file of each kind that users bring, and ways to spoil them."""

import json
import re
from pathlib import Path

import numpy as np

from tests.support import lands, maps, modules

CFG = """; Crête
FOV 75
HEIGHT_SCALE 1.5
LOD "distance"
alias dig "crater 40 40 30 7.5"
bind x "toggle fog; echo a"
dig
"""
PATH = """version: 1
loop: true
keys:
  - {t: 0, at: [0, 0, 900.5], heading: 30, pitch: -40}
  - t: 4.5
    at: [300, 100, 1400]
    look_at: [10, 10, 0]
events:
  - {t: 1, crater: [40, 40, 30, 7.5]}
"""
WORLD = """version: 1
seed: 7
land: {hills: 20.5, sea_level: -10}
markers:
  - {kind: mountain, at: [0, 0], radius: 1200, height: 300.5}
  - {kind: river, through: [[0, 0], [500, 200]], width: 20}
regions:
  - {heightmap: map.npy, at: [2000, 0], cell_size: 3}
props:
  - {model: hut.obj, at: [10, 20], scale: 2, lights: [{at: [0, 0, 1], blink: 2}]}
music:
  - {at: [0, 0], radius: 100, section: 2}
path: fly.pth
materials: looks.yaml
"""
MATERIALS = """version: 1
materials:
  stone:
    colour: wall.png
  slate: {colour: wall.png, normal: wall.png}
"""
EDITS = """version: 1
land: "map.npy"
edits:
  - crater: [40, 40, 30, 7.5]
  - raise: [80, 40, 30, 1200]
"""
GPX = """<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><name>Crête</name><trkseg>
<trkpt lat="44.999" lon="7.001"><ele>12</ele></trkpt>
<trkpt lat="44.995" lon="7.004"><time>2020-01-01T00:00:00Z</time></trkpt>
<trkpt lat="44.990" lon="7.009"/>
</trkseg></trk></gpx>
"""
AUX = """<PAMDataset><GeoTransform>500000, 30, 0, 5000000, 0, -30</GeoTransform>
<Metadata><MDI key="RAW_WIDTH">17</MDI></Metadata>
<PAMRasterBand band="1"><Offset>5</Offset><Scale>0.5</Scale></PAMRasterBand></PAMDataset>
"""
PRJ = (
    'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],'
    'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]'
)
RESULT = {"version": 2, "frames": 5, "fps": 20.5, "workload": "a", "runs": [{"fps": 20}, {"fps": 21}]}
TEXTS = {
    "my.cfg": CFG,
    "fly.pth": PATH,
    "world.yaml": WORLD,
    "looks.yaml": MATERIALS,
    "dug.edits": EDITS,
    "walk.gpx": GPX,
    "hut.obj": "mtllib hut.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1 4/1\n",
    "hut.mtl": "newmtl a\nKd 1 0.5 0.5\nmap_Kd hut.png\n",
    "map.r16.aux.xml": AUX,
    "map.pgw": "0.001\n0\n0\n-0.001\n7.0\n45.0\n",
    "map.prj": PRJ,
    "grid.asc": "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9\n1 2 3\n4 5.5 6\n",
    "result.json": json.dumps(RESULT | {"settings": {"FOV": 60}, "limits": {"cpu": "slow"}}, indent=1),
}
# For each file, a quick command that reads it.
READ_BY = {
    "my.cfg": "info map.npy --config my.cfg",
    **dict.fromkeys(("world.yaml", "looks.yaml", "hut.obj", "hut.mtl"), "info world.yaml"),
    "dug.edits": "info map.npy --config load.cfg",
    "walk.gpx": "info map.tif --path walk.gpx",
    **dict.fromkeys(("map.r16", "map.r16.aux.xml"), "info map.r16"),
    **dict.fromkeys(("map.png", "map.pgw", "map.prj"), "info map.png"),
    **{name: f"info {name}" for name in ("map.npy", "map.tif", "grid.asc")},
    "textures/LOD1/wall.png": "textures",
    "result.json": "compare result.json result.json",
}
_NUMBERS = "nan .nan NaN inf -inf 1e999 1e300 -1e300 1e-320 0 -1 -0 99999999999999999999 1,5 0x10 ² ٣"
_SIGNS = """[] {} [[]] null ~ true "" é *a &a !!binary << ? | > : - # ; a//b " ' < & % a\\b ~nobody"""
_ODD_WORDS = [
    *_NUMBERS.split(),
    *_SIGNS.split(),
    *(r'"\0"', r'"\ud800"', r'"\U99999999"', r'"\e[2J"', "\0", "\t", "\n", "\ufeff", "9" * 5000, "a" * 300),
]


def write_all(folder: Path):
    heights = lands.fractal((17, 17), 150)
    for name, text in (TEXTS | {"load.cfg": "load dug.edits"}).items():
        (folder / name).write_text(text, encoding="utf-8")
    maps.write(folder / "map.npy", heights)
    maps.write(folder / "map.png", heights.astype(np.uint16))
    maps.write_gdal(folder / "map.tif", heights, **maps.degrees(7, 45))
    heights.astype("<u2").tofile(folder / "map.r16")
    for name in ("hut.png", "drape.png", "textures/LOD1/wall.png"):
        maps.write(folder / name, np.full((16, 16, 3), 99, np.uint8))
    modules.write_s3m(folder / "song.s3m", modules.drone(modules.C4))


def spoilt(data: bytes, random) -> bytes:
    """With a word changed, a piece lost or repeated, or a byte wrong."""
    for _ in range(random.choice([1, 1, 2, 3])):
        words = list(re.finditer(rb"[-\w.]+", data))
        start, end = sorted(random.randrange(len(data) + 1) for _ in range(2))
        if words and random.random() < 0.7:
            start, end = random.choice(words).span()
            new = random.choice([*[random.choice(_ODD_WORDS).encode()] * 4, random.choice(words)[0]])
        else:
            new = random.choice([b"", data[start:end] * 2, random.randbytes(1) + data[start + 1 : end]])
        data = data[:start] + new + data[end:]
    return data


def with_wrong_bytes(data: bytes, random, header: int = 2000) -> bytes:
    """For a binary file: of the same length, with extremes where its counts and offsets are."""
    wrong = bytearray(data)
    for _ in range(random.choice([1, 2, 6])):
        at = random.randrange(min(len(data) - 4, random.choice([64, 400, header])))
        new = random.choice([b"\0", b"\xff", b"\xff\xff\xff\x7f", bytes(4), random.randbytes(1)])
        wrong[at : at + len(new)] = new
    return bytes(wrong)
