"""The ways to ask for a place, who may ask, and the credits that come with it."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import terrain_demo as td
from terrain_demo.cli import main
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Origin
from terrain_demo.download import services
from terrain_demo.download.credits import WORLDCOVER, elevation_credit
from terrain_demo.download.place import Place
from terrain_demo.hud.canvas import WHITE, Canvas
from terrain_demo.hud.credits import Credits
from terrain_demo.hud.panels import Panel
from terrain_demo.settings import Settings
from terrain_demo.world.places import place_around
from terrain_demo.world.world import open_world
from tests.support import maps, tracks
from tests.support.services import PEAK, waves


def info(capsys, *words):
    assert main(["info", "--json", *words]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_mesh_of_a_place_carries_its_credits(server):
    assert main(["export", "--place", "Testhorn", "--radius", "0.5", "-o", "a.glb", "--texture", "0"]) == 0
    asset = json.JSONDecoder().raw_decode(Path("a.glb").read_bytes()[20:].decode("latin-1"))[0]["asset"]
    assert "WorldDEM-30 © DLR e.V. 2010-2014" in asset["copyright"] and WORLDCOVER.text in asset["copyright"]


def test_a_place_on_the_command_line_in_python_and_in_a_world_file(server, capsys):
    facts = info(capsys, "--place", "-33.5,-70.25", "--radius", "0.5", "--set", "CELL_SIZE=2")
    assert facts["centre"] == pytest.approx([-33.5, -70.25]) and not server.paths("/api")
    assert (facts["width"] - 1) * facts["cell_size"][0] == pytest.approx(1000)
    Path("world.yaml").write_text("map: {place: Testhorn, radius: 0.5, drape: satellite}")
    for land in (td.Terrain("world.yaml"), td.Terrain(place="Testhorn", radius=0.5, drape="satellite")):
        assert land.height(*land.locate(*PEAK)) == pytest.approx(waves(*PEAK), abs=0.1)
        credits = " ".join(land.info["credits"])
        assert "WorldDEM-30 © DLR e.V. 2010-2014" in credits and "do not incur any liability" in credits
        assert WORLDCOVER.text in credits and "© OpenStreetMap contributors" in credits
        assert "© Alpine Survey (CC BY 4.0)" in credits and "Far Survey" not in credits
    assert main(["info", "world.yaml"]) == 0 and "credit        Elevation: " in capsys.readouterr().out


@pytest.mark.parametrize("words", [["a.tif", "--place", "1,2"], ["--radius", "3"], ["--place", " "]])
def test_options_that_do_not_go_together(server, words):
    assert main(["info", *words]) == 2 and not server.asked


def test_a_track_with_no_land_gets_the_land_round_it_and_is_never_sent(server, capsys):
    Path("hike.gpx").write_text(tracks.gpx(), encoding="utf-8")
    assert place_around(Path("hike.gpx")).square == (46, 8, 13)
    assert info(capsys, "hike.gpx", "--radius", "1")["centre"] == pytest.approx([46, 8])
    assert main(["tour", "--path", "hike.gpx", "--radius", "1", "-o", "hike.pth"]) == 0
    assert open_world(place_around(Path("hike.gpx"), 1), Settings()).track.name == tracks.NAME
    for path in server.paths():  # names are asked for round the middle of the square
        assert path.startswith("/reverse?lat=46.00&lon=8.00&radius=") or not ("?" in path or "46.0" in path)


def test_a_track_may_cross_the_date_line_but_not_a_continent():
    place = Place.around_track(Path("a"), np.array([-17, -17.1]), np.array([179.9, -179.7]), None)
    assert place.square == (-17.05, -179.9, 35)
    with pytest.raises(td.UserError, match=r"spans 1,112 km, and the limit"):
        Place.around_track(Path("a"), np.array([0, 10.0]), np.array([5, 5.0]), None)


def test_edits_fit_a_place_however_fine_it_is_and_next_time(server):
    place = Place("there", *PEAK, 6.0)
    coarse = open_world(place, Settings(), fetching="coarse")
    assert len(server.asked) <= 4 and coarse.download.files.lacking == ("heights", "cover", "names")
    fine = open_world(place, Settings())
    assert fine.land.cell[0] < coarse.land.cell[0] and not fine.download.files.lacking
    assert fine.bounds == pytest.approx(coarse.bounds) and fine.fingerprint != coarse.fingerprint
    assert fine.fingerprints.ground == coarse.fingerprints.ground
    assert fine.fingerprints.ground.startswith("6e1bd620ee571752")  # users' .edits files hold it
    assert open_world(place, Settings(biome="desert")).fingerprint != fine.fingerprint


def test_a_cfg_that_is_read_unasked_cannot_connect_or_say_where_to(server, capsys):
    Path("hike.gpx").write_text(tracks.gpx(), encoding="utf-8")
    maps.write_gdal(Path("map.tif"), np.full((9, 9), 500, np.float32), **maps.UTM)
    elsewhere = f'ELEVATION_URL "{server.url}/elsewhere/{{z}}/{{x}}/{{y}}.png"'
    for text, words, status in [
        (elsewhere, ["--place", "1,2"], 2),
        (f'toggle PLACES_URL "{server.url}/elsewhere"', ["--place", "Testhorn"], 2),
        ("place Testhorn", [], 2),
        ('PATH "hike.gpx"', [], 2),
        ('DRAPE "satellite"\nCOVER "download"', ["map.tif"], 0),
        ("landset map.tif DRAPE=satellite", ["map.tif"], 0),
    ]:
        Path("terrain.cfg").write_text(text)
        assert main(["info", *words]) == status and not server.asked
        assert "read unasked" in (said := capsys.readouterr().err) or "track needs a map" in said
    Path("terrain.cfg").write_text(elsewhere)
    assert main(["info", "--config", "terrain.cfg", "--place", "1,2"]) == 2 and server.paths("/elsewhere")

    console = new_console(settings := Settings(places_url=server.url))
    console.run_script("reset all", "terrain.cfg", Origin(is_trusted=False))
    assert (settings.places_url, settings.cover_url) == ("none", "auto")


def test_a_world_file_cannot_say_where_to_connect(server, world_of):
    with pytest.raises(td.UserError, match="elevation_url"):
        world_of(f"map: {{place: [1, 2], elevation_url: '{server.url}/{{z}}/{{x}}/{{y}}'}}")
    Path("world.yaml").write_text("map: {place: Testhorn}")
    with pytest.raises(td.UserError, match="read unasked"):
        open_world(Path("world.yaml"), Settings(), fetching="never")
    assert not server.asked


@pytest.mark.parametrize(
    "text", ["file:///{z}/{x}/{y}", "https://host/tile.png", "http://:9/{z}/{x}/{y}", ""]
)
def test_an_address_must_be_one(text):
    with pytest.raises(td.UserError, match="ELEVATION_URL cannot be"):
        Settings().set("ELEVATION_URL", text)


def test_mapterhorn_is_not_asked_for_credits_by_those_who_use_other_tiles(monkeypatch):
    monkeypatch.delenv("TERRAIN_DEMO_SOURCES_URL")
    assert not services.Services.of(Settings(elevation_url="http://127.0.0.1/{z}/{x}/{y}")).sources


def test_pictures_and_films_carry_the_credits_in_a_corner(server):
    with td.Terrain(
        place=PEAK, radius=0.5, size=(320, 180), quality="low", shadows=False, draw_props=False
    ) as land:
        view = (500, 100, 2500, 0, -60)
        shots = [land.render(view, credits=each) for each in (True, False)]
        for each in (True, False):
            land.video(f"film{each}", frames=1, credits=each)
        frames = [Image.open(next(Path(f"film{each}").glob("*.png"))) for each in (True, False)]
    for marked, plain in (shots, frames):
        rows, columns = np.nonzero((np.asarray(marked) != np.asarray(plain)).any(axis=2))
        assert 150 < rows.min() < 170 and (rows.max(), columns.max()) == (179, 319)
        assert np.asarray(marked)[rows, columns].min(axis=1).max() > 190  # there is white text


@pytest.mark.parametrize("size", [(1, 1), (160, 90), (360, 640), (1280, 720), (3840, 2160)])
def test_credits_are_small_and_fit_any_picture(size):
    canvas = Canvas(size)
    Credits((elevation_credit(services.MAPTERHORN, 512), WORLDCOVER)).draw_on(canvas)
    left, top, width, _ = canvas.insets[0].box
    assert size[1] - top <= max(0.07 * size[1], 34) and left >= 0 and left + width == size[0]


def test_notices_keep_clear_of_the_credits():
    canvas = Canvas((640, 360))
    for overlay in (Credits((WORLDCOVER,)), Panel("bottom left", [("Downloaded 42.0 MB.", WHITE)])):
        overlay.draw_on(canvas)
    assert (canvas.quads()[:, 1] + canvas.quads()[:, 3]).max() <= canvas.insets[0].box[1]
