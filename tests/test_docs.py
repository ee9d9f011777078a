"""The manual's examples work, and its lists are whole."""

import re

import numpy as np
import pytest

from terrain_demo.console import reference
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.keys import DEFAULT_BINDINGS, key_help
from terrain_demo.files import SHIPPED
from terrain_demo.settings import Settings
from terrain_demo.world.path_file import read_path

PAGES = [SHIPPED / "README.md", *sorted((SHIPPED / "docs").glob("*.md"))]


def page(name):
    return (SHIPPED / "docs" / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"```\w*\n(.*?)```", page(name), re.DOTALL)


def test_the_world_examples_open(world_of, tmp_path):
    island, region, _ = blocks("worlds.md")
    np.save(tmp_path / "keep.npy", np.full((3, 3), 77.0))
    world = world_of(island + region)
    assert world.props[0].origin[2] > 20
    assert world.land.ground(np.array([404.0, 9000]), np.array([404.0, 0])) == pytest.approx(
        [77, 0], abs=1e-4
    )


def test_the_path_example_opens(tmp_path):
    (tmp_path / "a.pth").write_text(blocks("paths.md")[0])
    assert read_path(tmp_path / "a.pth").duration == 15


def test_the_controls_page_has_every_key_and_a_working_example():
    keys = list(key_help(DEFAULT_BINDINGS))
    assert re.findall(r"^\| (.+?) \|", page("controls.md"), re.MULTILINE)[1 : len(keys) + 1] == keys
    new_console(settings := Settings()).run_script(blocks("controls.md")[0], "controls.md")
    assert settings.joy_turn == "x"


def test_the_reference_is_what_the_tables_say():
    assert page("reference.md") == reference.page() + "\n"


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    targets = re.findall(r"\]\(([^)#]+)", file.read_text(encoding="utf-8"))
    assert [target for target in targets if not (file.parent / target).exists()] == []


def test_the_data_folder_is_under_25_mb():
    assert sum(file.stat().st_size for file in (SHIPPED / "data").rglob("*")) < 25e6
