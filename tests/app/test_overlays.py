"""What the window writes over the picture, read back from the canvas."""

import pytest

from terrain_demo.app.banner import banner
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.pilot import Pilot
from terrain_demo.hud.canvas import SOLID, WHITE, Canvas
from terrain_demo.hud.console import ConsoleView
from terrain_demo.hud.panels import SWATCH, Panel
from terrain_demo.settings import Settings
from terrain_demo.world.world import World
from tests.support import lands

pytestmark = pytest.mark.quick


def letters(overlay):
    canvas = Canvas((640, 360))
    overlay.draw_on(canvas)
    return [(quad[1], chr(int(quad[4])), tuple(quad[6:9])) for quad in canvas.quads() if quad[4] != SOLID]


def test_the_console_breaks_a_long_line_between_words():
    words = [f"name_{number}" for number in range(60)]
    rows = {}
    for y, letter, _ in letters(ConsoleView([("  ".join(words), False)], drop=1)):
        rows[y] = rows.get(y, "") + letter
    assert len(rows) > 4 and max(map(len, rows.values())) < 640 // 6
    assert [word for y in sorted(rows) for word in rows[y].split()] == [*words, "]"]


def test_a_legend_can_be_read_however_dark_its_colour():
    shown = letters(Panel("top left", [(f"{SWATCH} ab", (0, 0, 60))]))
    assert {letter: colour for _, letter, colour in shown if letter != " "} == {
        SWATCH: (0, 0, 60), "a": WHITE, "b": WHITE,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("position", "freeze", "said"),
    [
        ((1500, 1500, 9000), False, ""),
        ((-9000, 1500, 900), False, ""),
        ((1500, 1500, 40_000), False, "The land is out of sight. F1 returns."),
        ((-40_000, 1500, 900), False, "The land is out of sight. F1 returns."),
        ((1500, 1500, 900), True, "Culling and LOD are frozen."),
    ],
)
def test_the_banner_explains_an_empty_picture(position, freeze, said):
    pilot = Pilot(World.of_map(lands.hills()), FlightPath("still", [Key(0, (0, 0, 600), 0, 0)], False))
    pilot.take_over(Pose(position, 0, 0))
    assert "".join(text for text, _ in banner(pilot, Settings(freeze=freeze), 30_000, False)) == said


def boxes_of_letters(overlay, size):
    canvas = Canvas(size)
    overlay.draw_on(canvas)
    quads = canvas.quads()
    return quads[quads[:, 4] > ord(" ")]


def is_inside(quads, size):
    return (quads[:, :2] >= 0).all() and (quads[:, :2] + quads[:, 2:4] <= size).all()


@pytest.mark.parametrize("size", [(320, 180), (320, 1200), (960, 540)])
@pytest.mark.parametrize("place", ["top left", "top middle", "top right", "bottom left"])
def test_a_long_notice_is_wrapped_inside_the_window(size, place):
    notice = "Saved 12 edits to a_folder/with_a_very_long_name/that_has_no_spaces_at_all/hill.edits just now."
    quads = boxes_of_letters(Panel(place, [(notice, WHITE)]), size)
    assert is_inside(quads, size)
    assert "".join(chr(int(code)) for code in quads[:, 4]) == notice.replace(" ", "")


def test_the_newest_notices_stay_when_not_all_fit():
    quads = boxes_of_letters(Panel("bottom left", [("old", WHITE)] * 30 + [("new!", WHITE)]), (320, 180))
    assert is_inside(quads, (320, 180)) and quads[-1, 4] == ord("!")


@pytest.mark.parametrize("size", [(320, 180), (960, 540), (1280, 720)])
@pytest.mark.parametrize(("scroll", "shown"), [(0, "Z"), (1000, "A")])
def test_the_console_shows_whole_rows_from_its_first_to_its_last(size, scroll, shown):
    log = [(text, False) for text in ("A", *"-" * 99, "Z")]
    quads = boxes_of_letters(ConsoleView(log, drop=1, scroll=scroll), size)
    assert is_inside(quads, size) and ord(shown) in quads[:, 4]


def test_a_combining_accent_sits_on_its_letter():
    assert letters(Panel("top left", [("e\u0301", WHITE)]))[0][1] == "é"
