"""A slow start gives way to whoever is using the keys or the mouse."""

from types import SimpleNamespace

import pytest

from terrain_demo.desktop import hands as module

# isort: split
from pyglet.window import key

from terrain_demo.console.basic_commands import new_console
from terrain_demo.settings import Settings


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(seconds=100.0)
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    return now


def test_hands_are_idle_only_some_time_after_their_last_use(clock):
    def nothing(*_):
        pass

    window = SimpleNamespace(get_clipboard_text=str, push_handlers=nothing, set_exclusive_mouse=nothing)
    hands = module.Hands(window, new_console(Settings()))

    def idle_after(seconds):
        clock.seconds += seconds
        hands.read()
        hands.act()
        return hands.are_idle

    hands.on_deactivate()  # as a window hears when it opens
    assert idle_after(0)
    hands.on_key_press(key.W, 0)
    assert not idle_after(0)
    assert not idle_after(60)  # it is still held
    hands.on_key_release(key.W, 0)
    assert [idle_after(each) for each in (0, 1, 10)] == [False, False, True]

    hands.is_flying = True
    hands.grab_mouse(True)
    hands.on_mouse_motion(0, 0, 5, 0)
    assert [idle_after(each) for each in (0, 10)] == [False, True]
    hands.toggle_console()
    assert not idle_after(60)
