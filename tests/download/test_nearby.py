"""Names for labels from the place service: what is asked, when, and what happens if it fails."""

import pytest

import terrain_demo as td
from terrain_demo.download.place import Place
from terrain_demo.labels.gazetteer import Gazetteer
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support import lands, maps
from tests.support.services import PEAK, match

PLACE = Place("there", *PEAK, 1.0)


@pytest.fixture
def server(server):
    server.nearby = [
        match("Test\u202ehorn\n", 46.005, 8.0, osm_key="natural", osm_value="peak"),
        match("Dorf", 45.996, 8.005, osm_key="place", osm_value="village"),
        match("Beyond", 46.0, 8.016, osm_key="place", osm_value="town"),
        match(None, 46.001, 8.001, osm_key="natural", osm_value="peak"),
    ]
    return server


def names(world):
    gazetteer = Gazetteer(world, True, ())
    marks = map(gazetteer.landmark, range(len(gazetteer.points)))
    return {each.name: each.kind for each in marks if each.name}


def test_a_place_gets_the_names_on_it_with_their_credit_and_keeps_them(server):
    world = open_world(PLACE, Settings())
    assert names(world) == {"Testhorn": "summit", "Dorf": "town"} and len(server.paths("/reverse")) == 4
    assert "Names © OpenStreetMap contributors" in [each.text for each in world.credits]
    server.asked.clear()
    assert names(open_world(PLACE, Settings())) == names(open_world(PLACE, Settings(places_url="none")))
    assert not server.asked and world.fingerprints == open_world(PLACE, Settings(labels=False)).fingerprints


def test_crowded_peaks_are_asked_for_in_nine_parts_and_no_more(server):
    server.nearby = [
        match(f"P{n}", 45.92 + n % 13 / 75, 7.89 + n // 13 / 55, osm_key="natural", osm_value="peak")
        for n in range(169)
    ]
    server.max_zoom = 8
    assert len(open_world(Place("wide", *PEAK, 10.0), Settings(cover="none")).download.files.names) == 169
    assert len(server.paths("/reverse")) == 12


def test_nothing_is_asked_without_labels_or_for_ones_own_map(server, tmp_path):
    own = maps.write_gdal(tmp_path / "own.tif", lands.fractal((33, 33), 300), **maps.degrees(7.99, 46.01))
    assert not names(open_world(own, Settings(labels=True))) and not server.asked
    with td.Terrain(place=PEAK, radius=1, labels=False) as land:
        assert not server.paths("/reverse") and "OpenStreetMap" not in str(land.info["credits"])
        land.set(labels=True)
        assert server.paths("/reverse") and "OpenStreetMap" in str(land.info["credits"])
    assert "Dorf" in names(open_world(own, Settings(cover="download")))


@pytest.mark.parametrize("fault", [404, 500, "unmarked page"])
def test_the_land_opens_without_names_if_they_fail_and_asks_again_next_time(server, capsys, fault):
    server.fault = lambda path: fault if path.startswith("/reverse") else None
    assert not names(open_world(PLACE, Settings())) and len(set(server.paths("/reverse"))) == 1
    assert "There are no place names: 127.0.0.1" in capsys.readouterr().err
    server.fault = lambda path: None
    assert "Dorf" in names(open_world(PLACE, Settings()))
