"""The manual's examples work, and its lists are whole."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from terrain_demo.base.folders import SHIPPED
from terrain_demo.camera.path_file import read_path
from terrain_demo.cli import arguments, main
from terrain_demo.console import reference
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.keys import DEFAULT_BINDINGS, key_help
from terrain_demo.settings import Settings
from terrain_demo.world.edits_file import read_edits

pytestmark = pytest.mark.quick

PAGES = [SHIPPED / "README.md", *sorted((SHIPPED / "docs").glob("*.md"))]


def page(name):
    return (SHIPPED / "docs" / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"```\w*\n(.*?)```", page(name), re.DOTALL)


def test_the_world_examples_open(world_of, tmp_path):
    island, region, over_a_map = blocks("worlds.md")
    np.save(tmp_path / "keep.npy", np.full((23, 23), 77.0))
    (tmp_path / "mine.yaml").write_text(blocks("textures.md")[0])
    world = world_of(f"{island}{region}{blocks('music.md')[0]}materials: mine.yaml")
    assert world.props[0].origin[2] > 20
    assert world.land.ground(np.array([404.0, 9000]), np.array([404.0, 0])) == pytest.approx(
        [77, 0], abs=1e-4
    )
    assert world.materials["brick"].normal and world.cues[1].section == 12
    assert world_of(over_a_map).lamps[0].at[2] == pytest.approx(91)


def test_the_console_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings, digging, saved = *blocks("console.md"), *blocks("editing.md")
    Path("example.edits").write_text(saved)
    Path("all.cfg").write_text(f"{settings}exec mine\nblink\n{digging}load example\nload hill")
    assert main(["info", "--config", "all.cfg"]) == 0
    assert "FOV 75" in Path("mine.cfg").read_text() and len(read_edits(Path("hill.edits")).edits) == 2


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_every_command_line_in_the_manual_is_one_that_the_program_takes(file):
    examples = "".join(re.findall(r"```\n(.*?)```", file.read_text(encoding="utf-8"), re.DOTALL))
    for line in re.findall(r"^(?:terrain-demo|scripts/run)\b([^[\n]*)$", examples, re.MULTILINE):
        assert arguments.console_from(arguments.parse(shlex.split(line, comments=True)))


def test_the_path_example_opens(tmp_path):
    (tmp_path / "a.pth").write_text(blocks("paths.md")[-1])
    assert read_path(tmp_path / "a.pth").duration == 15
    (tmp_path / "a.pth").write_text(blocks("time-lapses.md")[1])
    assert read_path(tmp_path / "a.pth").sky.at(40).hour == 18.5


def test_the_route_example_opens(tmp_path):
    (tmp_path / "a.pth").write_text(blocks("routes.md")[-1])
    path = read_path(tmp_path / "a.pth")
    assert (path.track, path.progress.start, path.progress.end) == (tmp_path / "hike.gpx", 5, 40)


def test_the_controls_page_has_every_key_and_a_working_example():
    keys = list(key_help(DEFAULT_BINDINGS))
    assert re.findall(r"^\| (.+?) \|", page("controls.md"), re.MULTILINE)[1 : len(keys) + 1] == keys
    new_console(settings := Settings()).run_script(blocks("gamepads.md")[0], "gamepads.md")
    assert settings.joy_turn == "x"


def test_the_reference_is_what_the_tables_say():
    assert page("reference.md") == reference.page() + "\n"


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", file.read_text(encoding="utf-8")):
        target = file.parent / name if name else file
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_data_folder_is_under_25_mb():
    assert sum(file.stat().st_size for file in (SHIPPED / "data").rglob("*")) < 25e6


def test_the_readme_leads_to_every_page_and_the_pictures_are_few_and_used():
    text = "".join(file.read_text(encoding="utf-8") for file in PAGES)
    pictures = list((SHIPPED / "docs" / "pictures").iterdir())
    assert [file.name for file in PAGES[1:] if f"(docs/{file.name})" not in page("../README.md")] == []
    assert [file.name for file in pictures if f"pictures/{file.name})" not in text] == []
    assert sum(file.stat().st_size for file in pictures) < 5e6
