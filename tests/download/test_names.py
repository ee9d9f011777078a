"""Places by name and by coordinates."""

import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.download.coordinates import parse_coordinates
from terrain_demo.settings import Settings
from terrain_demo.world.places import named_place
from tests.support.services import match

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    "text",
    [
        "44.25,-71.5",
        " (44.25, \N{MINUS SIGN}71.5) ",
        "44.25 -71.5",
        "44,25 -71,5",
        "44.25N 71.5W",
        "44.25° n, 71.5° w",
        "71.5W,44.25N",
        "N44.25 W71.5",
        "N 44° 15' W 71° 30'",
        "44°15'00\"N 71°30'00.0\"W",
        "44°15\N{PRIME}0\N{DOUBLE PRIME}N 71°30\N{PRIME}W",
        "44.25,288.5",
    ],
)
def test_coordinates_as_people_paste_them(text):
    assert parse_coordinates(text) == (44.25, -71.5)


@pytest.mark.parametrize("text", ["K2", "90210", "Route 66, Arizona", "Enns", "W1"])
def test_names_are_not_coordinates(text):
    assert parse_coordinates(text) is None


@pytest.mark.parametrize(
    "text", ["91,0", "-120.5,40", "44.27", "1,2,3", "10N,20S", "0,400", "", "a\x1bb", "a" * 201]
)
def test_a_mistake_is_refused_and_never_searched_for(server, text):
    with pytest.raises(UserError, match="latitude"):
        named_place(text, None, Settings())
    assert not server.asked


def test_the_best_match_is_taken_and_the_others_are_listed(server, capsys):
    server.matches = [
        match(
            "Île & Co", -16.8, 179.9, country="Fiji", osm_value="island", extent=[179.7, -16.7, -179.8, -17]
        ),
        match("Île & Co", -16.81, 179.9, osm_value="administrative"),
        match("Île & Co\x1b[2J", 33.5, -95.5, state="Texas"),
    ]
    place = named_place("I\N{COMBINING CIRCUMFLEX ACCENT}le  & co", None, Settings())
    assert (place.name, *place.square) == ("Île & Co", -16.8, 179.9, 37)
    found, other = capsys.readouterr().err.splitlines()[1:]
    assert "Found Île & Co, Fiji (island) at -16.8,179.9." in found
    assert other.endswith("Texas at 33.5,-95.5") and "\x1b" not in other
    assert named_place("île & CO", 3, Settings()).radius == 3 and len(server.asked) == 1


def test_an_unknown_name_and_a_broken_service(server):
    with pytest.raises(UserError, match='no place is called "Newhorn"'):
        named_place("Newhorn", None, Settings())
    server.matches = [match("Newhorn", 1, 2), match("Offhorn", 100, 2)]
    assert named_place("Newhorn", None, Settings()).square == (1, 2, 20)
    with pytest.raises(UserError, match=r"not the JSON expected\. Give its latitude and longitude"):
        named_place("Offhorn", None, Settings())
    assert named_place("1,2", None, Settings(places_url="none")).square == (1, 2, 20)


def test_real_photon_replies(server, samples, capsys):
    for name in ("paris", "empty"):
        server.files[f"/api?q={name}&limit=5"] = (samples / f"geo/photon/search-{name}.json").read_bytes()
    assert named_place("paris", None, Settings()).square == (48.85889, 2.32004, 20)
    assert "Paris, Texas, United States (town) at 33.6618,-95.55551" in capsys.readouterr().err
    with pytest.raises(UserError, match="no place is called"):
        named_place("empty", None, Settings())
