"""The light's settings, by every way of giving them."""

import datetime
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
import rasterio

import terrain_demo as td
from terrain_demo.base.errors import UserError
from terrain_demo.cli import main
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.completion import complete
from terrain_demo.engine import Engine
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import DEFAULT_OBSERVER, conditions_at
from terrain_demo.sky.ephemeris import Observer
from terrain_demo.sky.weather import WEATHERS
from tests.support import lands

DAY = """keys:
- {t: 0, at: [300, 0, 400], heading: 0, hour: 6, weather: fog}
- {t: 10, at: [300, 200, 400], heading: 0, hour: 18:00, weather: Rain}
"""
SMALL = "hills.npy --size 32x18 --set TEXTURE_0=0 --set QUALITY=low"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("hills.npy", lands.fractal((65, 65), 50))
    Path("day.pth").write_text(DAY)


@pytest.fixture
def drawn(monkeypatch):
    """The conditions of each settled frame that is drawn."""
    seen, draw = [], Engine.draw_settled

    def watched(engine, *arguments, **keywords):
        report = draw(engine, *arguments, **keywords)
        seen.append(engine.conditions)
        return report

    monkeypatch.setattr(Engine, "draw_settled", watched)
    return seen


def after(script):
    (console := new_console(Settings())).run_script(script, "a.cfg")
    return console


def has_hour(conditions, hour):
    return np.allclose(
        conditions.heavens, conditions_at(Settings(time_of_day=hour), DEFAULT_OBSERVER, 0).heavens
    )


@pytest.mark.parametrize(
    ("name", "texts", "value"),
    [
        ("time_of_day", ["18.5", "18:30", '"18:30"', "18:30:00", "6:30pm", "6:30 PM", "= 18:30"], 18.5),
        ("time_of_day", ["0", "00:00", "12 am"], 0),
        ("time_of_day", ["24:00"], 24),
        ("time_of_day", ["Sunset", '"sunset"'], "sunset"),
        ("date", ["2026-06-21", '"2026-06-21"', "2026-6-21", "2026/06/21"], "2026-06-21"),
        ("sun", ["250,15", '"250, 15"', "250, 15", "250 15", "250.0 , +15"], "250,15"),
        ("sun", ["AUTO"], None),
        ("weather", ["Rain", '"rain"'], "rain"),
    ],
)
def test_values_as_people_type_them(name, texts, value):
    assert [getattr(after(f"{name} {text}").settings, name) for text in texts] == [value] * len(texts)


@pytest.mark.parametrize(
    "line",
    [
        *(f"TIME_OF_DAY {text}" for text in ("24:01", "18:60", "13 pm", "nan", "-1", "noonish", "6 7")),
        *(f"DATE {text}" for text in ("21/06/2026", "2026-02-30", "0000-01-01", "june")),
        *(f"SUN {text}" for text in ("250", "250,91", "1,2,3", "nan,0", ",")),
    ],
)
def test_a_bad_value_says_what_would_do(line):
    with pytest.raises(UserError, match=rf"line 1: {line.split()[0]} cannot be .* It takes"):
        after(line)


def test_writeconfig_and_toggle_keep_every_value_exactly():
    line = (
        "TIME_OF_DAY 18:20; DATE 2026-6-1; SUN -10.5, -3; WEATHER fog; WIND 0; EXPOSURE -1.5; TIME_SPEED -2"
    )
    first = after(f"{line}; writeconfig mine")
    assert after("exec mine").settings == first.settings != Settings()
    again = after(
        'exec mine; toggle TIME_OF_DAY 6 18:20 golden; toggle SUN "-10.5, -3" auto 1,1; toggle WEATHER'
    )
    assert (again.settings.time_of_day, again.settings.sun, again.settings.weather) == (
        "golden",
        None,
        "clear",
    )


@pytest.mark.parametrize(
    ("typed", "whole"), [("time_of_day g", "golden"), ("weather o", "overcast"), ("date a", "auto")]
)
def test_completion(typed, whole):
    assert complete(typed, after("DATE 2026-01-01"))[0].split()[1] == whole


def test_pythons_own_dates_and_times():
    moment = datetime.datetime(2026, 6, 21, 18, 30)
    with td.Terrain("hills.npy") as land:
        for day, hour in (
            (moment.date(), moment.time()),
            (moment, moment),
            (np.datetime64("2026-06-21"), 18.5),
        ):
            land.set(date=None, time_of_day=0, sun=None)
            land.set(date=day, time_of_day=hour, sun=(250, 15.0))
            assert [land.settings[name] for name in ("date", "time_of_day", "sun")] == [
                "2026-06-21",
                18.5,
                "250,15",
            ]
        with pytest.raises(td.UserError, match="no time zone"):
            land.set(time_of_day=moment.replace(tzinfo=datetime.UTC))


def test_info_gives_the_latitude(capsys):
    assert main(["info", "hills.npy"]) == main(["info", "hills.npy", "--json"]) == 0
    table, _, facts = capsys.readouterr().out.partition("{")
    assert "46.00 N for the sun" in table and json.loads("{" + facts)["latitude"] == 46


@pytest.mark.parametrize(
    ("options", "hour", "weather"),
    [
        ("", 18, "rain"),
        ("--config noon.cfg", 18, "rain"),
        ("--set TIME_OF_DAY=16.6", 16.6, "rain"),
        ("--set WEATHER=fair", 18, "fair"),
        ("--set TIME_SPEED=6", 7, "rain"),
        ("--exec 'exec noon; TIME_SPEED 6'", 13, "snow"),
        ("--exec 'exec noon; reset WEATHER'", 12, "rain"),
    ],
)
def test_a_paths_keys_come_after_options_and_before_the_cfg_file(drawn, options, hour, weather):
    Path("noon.cfg").write_text("TIME_OF_DAY 12\nWEATHER snow")
    assert main(shlex.split(f"shot {SMALL} --path day --at 10 -o a.png {options}")) == 0
    assert has_hour(drawn[0], hour) and drawn[0].weather == WEATHERS[weather]


def test_in_python_a_keyword_holds_for_its_call_and_a_camera_leaves_the_path(drawn):
    with td.Terrain("hills.npy", size=(32, 18), path="day", texture_0=False, quality="low") as land:
        land.render(at=5, time_of_day=9), land.render(at=5), land.render((300, 0, 400, 0, 0))
    assert all(map(has_hour, drawn, (9, 12, 16.6)))


def test_a_films_range_matches_the_whole_and_its_folder_refuses_other_light(drawn, capsys):
    film = f"video {SMALL} --path day --frames 3 --antialias 1 -o film"
    assert main(film.split()) == main(f"{film} --range 1".split()) == 0
    assert all(map(has_hour, drawn, (6, 12, 18))) and drawn[3] == drawn[1]
    assert main(f"{film} --set WEATHER=fair".split()) == 2
    Path("day.pth").write_text(DAY.replace("18:00", "19"))
    assert main(film.split()) == 2 and "another" in capsys.readouterr().err


def test_the_timedemo_follows_the_keys_and_compare_names_what_differs(drawn, capsys):
    bench = f"bench {SMALL} --headless --path day --frames 2 --json"
    assert main(f"{bench} a.json".split()) == 0
    assert has_hour(drawn[-1], 18)
    assert main(f"{bench} b.json --set TIME_OF_DAY=sunset --set SUN=1,2 --set DATE=2026-06-21".split()) == 0
    Path("day.pth").write_text(DAY.replace("fog", "snow"))
    assert main(f"{bench} c.json".split()) == 0
    assert "TIME_OF_DAY sunset, DATE 2026-06-21, SUN 1,2" in capsys.readouterr().out
    assert main(["compare", "a.json", "b.json"]) == main(["compare", "a.json", "c.json"]) == 0
    said = capsys.readouterr().out
    assert (
        "TIME_OF_DAY: 16.6 in A, sunset in B" in said
        and "differ in the path or the number of frames:" in said
    )


def test_a_southern_map_has_its_own_latitude_and_a_noon_sun_in_the_north(drawn):
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.001, 0, 170, 0, -0.001, -43.4675)}
    with rasterio.open("south.tif", "w", "GTiff", 65, 65, 1, dtype="float32", **place) as file:
        file.write(np.load("hills.npy").astype(np.float32), 1)
    with td.Terrain("south.tif", size=(32, 18), texture_0=False, quality="low") as land:
        assert land.info["latitude"] == pytest.approx(-43.5, abs=0.001)
        land.render(time_of_day=12)
    assert drawn[0].heavens.sun[1] > 0.5
    expected = conditions_at(Settings(time_of_day=12), Observer(-43.5, 170.03), 0).heavens.moon
    assert drawn[0].heavens.moon == pytest.approx(expected, abs=1e-3)
