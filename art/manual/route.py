"""A route film of a made-up walk up Mount Washington."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

import terrain_demo as td
from art import hike
from art.manual.sheets import PICTURES
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

_SIZE, _SECONDS, _FPS, _MAX_BYTES = (448, 252), 18, 10, 980_000
_SHAPES = ((747, 420), 34), ((420, 420), 27.5), ((236, 420), 56)  # and the seconds at which each is seen


def write_track(land: Path, file: Path) -> None:
    world = open_world(land, Settings())
    globe = world.globe
    assert globe
    walked = hike.walk(lambda north, east: world.land.ground(*globe.to_map(north, east)))
    file.write_text(hike.gpx(hike.with_noise(walked)), encoding="utf-8")


def small_animation(frames: list[Image.Image]) -> bytes:
    """Return the best WebP that is small enough for a page of the manual."""
    for quality in range(60, -1, -4):
        stream = io.BytesIO()
        how = {"duration": 1000 / _FPS, "quality": quality, "method": 5}
        frames[0].save(stream, "WEBP", save_all=True, append_images=frames[1:], **how)
        if stream.tell() <= _MAX_BYTES:
            break
    return stream.getvalue()


def film(samples: Path) -> None:
    land = samples / "N44W072.hgt"
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_track(land, folder / "hike.gpx")
        with td.Terrain(land, path=folder / "hike.gpx", quality="medium") as terrain:
            sheet, left = Image.new("RGB", (sum(size[0] + 8 for size, _ in _SHAPES) - 8, 420), "white"), 0
            for size, seconds in _SHAPES:
                sheet.paste(terrain.render(at=seconds, size=(2 * size[0], 2 * size[1])).reduce(2), (left, 0))
                left += size[0] + 8
            sheet.save(PICTURES / "route-shapes.jpg", quality=82, optimize=True)
            terrain.video(folder / "frames", seconds=_SECONDS, fps=_FPS, size=_SIZE)
        frames = [Image.open(file).convert("RGB") for file in sorted(folder.glob("frames/*.png"))]
    (PICTURES / "route.webp").write_bytes(small_animation(frames))
