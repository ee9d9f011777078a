"""Files dragged onto a real window."""

import numpy as np

from terrain_demo.effects.route_line import ROUTE_COLOUR
from tests.support import maps, tracks
from tests.support.dragging import drop
from tests.support.program import eventually

FILES = "text/uri-list"


def test_a_dropped_file_opens_and_anything_else_does_no_harm(start, folder, display):
    window = start("--size", "160x120")

    def drop_file(name, formats=(FILES,)):
        assert drop(display, int(window.ask()), f"{(folder / name).as_uri()}\r\n", formats)

    assert not drop(display, int(window.ask()), "some words", ["text/plain"])
    for name, formats in [("Róma #1.npy", [FILES]), ("b.npy", ["STRING", "TEXT", "text/plain", FILES])]:
        np.save(folder / name, np.zeros((9, 9)))
        drop_file(name, formats)
        eventually(lambda name=name: window.title().endswith(f"{name}, a tour"))
    drop_file("east.pth")
    eventually(lambda: window.title().endswith("b.npy, east.pth"))
    drop_file("terrain.cfg")
    eventually(lambda: "terrain.cfg: " in window.output())
    assert window.process.poll() is None


def test_a_track_is_dropped_opened_or_played_whatever_its_format(start, folder, display):
    maps.write_gdal(folder / "map.tif", np.full((33, 33), 900, np.float32), **maps.degrees(7.99, 46.02))
    for name, data in tracks.every_format().items():
        (folder / name).write_bytes(data)
    window = start("--size", "160x120", land="map.tif")
    assert drop(display, int(window.ask()), f"{(folder / 'walk.zip').as_uri()}\r\n", [FILES])
    eventually(lambda: window.title().endswith("map.tif, walk.zip"))
    for command, name in [("open", "walk.json"), ("play", "walk.fit.gz")]:
        window.command(f"{command} {name}")
        eventually(lambda name=name: window.title().endswith(f"map.tif, {name}"))
    window.command("DRAW_STATS 0")

    def has_route():
        return (np.abs(np.asarray(window.screenshot()[0])[..., :3] - ROUTE_COLOUR).max(axis=-1) < 45).any()

    eventually(has_route)
    window.command('TRACK "none"')
    eventually(lambda: not has_route())
    assert "walk.kml: is a path or a track" in window.command("open walk.kml map.tif")
