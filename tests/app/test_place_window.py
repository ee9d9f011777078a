"""A place in a real window: coarse at first, and then sharp under the same camera and edits."""

from contextlib import closing

import pytest

from terrain_demo.world.edits_file import read_edits
from tests.support.program import eventually
from tests.support.services import Services, match


@pytest.fixture
def server(monkeypatch):
    with closing(Services()) as services:
        for name, url in services.environment.items():
            monkeypatch.setenv(name, url)
        yield services


def test_a_place_sharpens_in_flight_and_the_menu_leads_to_another(start, folder, server):
    server.matches.append(match("Otherhorn", 47, 9))
    server.fault = lambda path: "stall" if path.startswith("/cover/") else None
    small = "--size", "160x120", "--set", "QUALITY=low", "--set", "DRAW_PROPS=0"
    window = start("--radius", "6", *small, "--exec", "goto 6000 5000 2600 10 -20", land="--place=Testhorn")
    assert "Testhorn" in window.title() and not server.paths("/tiles/12")
    window.command("crater 6000 6000 300 50; save coarse")
    camera = window.camera()

    server.is_open.set()
    eventually(lambda: window.output().count("Downloaded") and server.paths("/tiles/12"))
    window.command("screenshot; save fine")
    assert window.camera() == camera
    assert read_edits(folder / "fine.edits") == read_edits(folder / "coarse.edits")
    assert len(read_edits(folder / "fine.edits").edits) == 1

    window.xdotool("key", "Tab", "Up", "Return", "Down", "Return")
    window.xdotool("type", "--delay", 2, "Nowhere; place Otherhorn radius=0.5; echo ARRIVED")
    window.xdotool("key", "Return")
    eventually(lambda: "ARRIVED" in window.output())
    assert 'no place is called "Nowhere"' in window.output()
    eventually(lambda: "Otherhorn" in window.title())
    assert "Traceback" not in window.output()
