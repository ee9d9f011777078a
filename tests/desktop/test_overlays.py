"""What the window writes over the picture, read back from the canvas."""

import pytest

from terrain_demo.desktop.banner import banner
from terrain_demo.geometry import Pose
from terrain_demo.overlay.canvas import SOLID, WHITE, Canvas
from terrain_demo.overlay.console import ConsoleView
from terrain_demo.overlay.panels import SWATCH, Panel
from terrain_demo.settings import Settings
from terrain_demo.world.path import FlightPath, Key
from terrain_demo.world.pilot import Pilot
from terrain_demo.world.world import World
from tests.support import lands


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
    assert "".join(text for text, _ in banner(pilot, Settings(freeze=freeze), 30_000)) == said
