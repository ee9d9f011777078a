"""What the window says to someone who has read nothing."""

import pytest

from terrain_demo.app.messages import Messages
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Line
from terrain_demo.settings import Settings
from tests.support.program import eventually


def test_a_repeated_notice_shows_once_and_one_can_be_withdrawn_alone():
    messages = Messages(new_console(Settings()))
    for text in ("Missed.", "Unsaved edits are kept.", "Missed.", "F2 takes the controls."):
        messages.show(text)
    messages.withdraw("F2 takes the controls.")
    assert [text for text, _ in messages.overlays()[0].lines] == ["Unsaved edits are kept.", "Missed."]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("time 12", "TIME_OF_DAY"), ("hour 6", "TIME_OF_DAY"), ("exit", "quit"), ("toggle map", "DRAW_MAP")],
)
def test_a_guessed_word_leads_to_the_right_one(typed, offered):
    console = new_console(Settings())
    console.submit(Line(typed))
    assert offered in console.log[-1][0].partition("Did you mean")[2]


def test_a_title_and_a_range_need_no_quotes():
    console = new_console(Settings())
    console.submit(Line("TITLE Our day out; DRAPE_RANGE 0, 2500"))
    assert (console.settings.title, console.settings.drape_range) == ("Our day out", "0,2500")


def test_the_menu_leads_from_another_land_to_the_built_in_world(start, monkeypatch):
    monkeypatch.setenv("GALLIUM_NOOP", "1")  # no picture is needed
    window = start("--set", "QUALITY=low", "--set", "VIEW_DISTANCE=300", "--set", "DRAW_PROPS=0")
    window.xdotool("key", "Tab", "Up", "Return", "Up", "Return")
    eventually(lambda: window.title().endswith("world.yaml, Default.pth"))
