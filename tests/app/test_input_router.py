"""A slow start gives way to whoever is using the keys or the mouse."""

from types import SimpleNamespace

import pytest

from terrain_demo.app import input_router as module

# isort: split
from pyglet.window import key

from terrain_demo.console.basic_commands import new_console
from terrain_demo.settings import Settings

pytestmark = pytest.mark.quick


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(seconds=100.0)
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    return now


def test_input_is_idle_only_some_time_after_its_last_use(clock):
    def nothing(*_):
        pass

    window = SimpleNamespace(get_clipboard_text=str, push_handlers=nothing, set_exclusive_mouse=nothing)
    router = module.InputRouter(window, new_console(Settings()))

    def idle_after(seconds):
        clock.seconds += seconds
        router.read()
        router.act()
        return router.is_idle

    router.on_deactivate()  # as a window hears when it opens
    assert idle_after(0)
    router.on_key_press(key.W, 0)
    assert not idle_after(0)
    assert not idle_after(60)  # it is still held
    router.on_key_release(key.W, 0)
    assert [idle_after(each) for each in (0, 1, 10)] == [False, False, True]

    router.has_controls = True
    router.grab_mouse(True)
    router.on_mouse_motion(0, 0, 5, 0)
    assert [idle_after(each) for each in (0, 10)] == [False, True]
    router.toggle_console()
    assert not idle_after(60)
