"""Our window and input on pyglet's own Windows code. test_other_systems.py runs this in its own process."""

from tests.support.fake_windows import events, gdi32, gl, in_callback, user32

# isort: split
import signal
from contextlib import closing
from types import SimpleNamespace

import pyglet.app
import pytest
from pyglet.libs.win32 import constants as win

from terrain_demo.app.input_router import InputRouter
from terrain_demo.app.screen import Screen
from terrain_demo.base.errors import UserError
from terrain_demo.console.basic_commands import new_console
from terrain_demo.settings import Settings

BACKQUOTE, ACUTE = 0xC0, 0xDD  # virtual keys
WAS_DOWN, ALT_IS_DOWN = 1 << 30, 1 << 29


@pytest.fixture
def screen(monkeypatch):
    monkeypatch.setattr("terrain_demo.app.screen.window_context", lambda: None)
    with closing(Screen((1280, 720), False, True)) as screen:
        yield screen


def send(screen, message, first=0, second=0):
    screen.window._event_handlers[message](message, first, second)


@pytest.fixture
def pc(screen):
    """A flight with the mouse captured."""
    screen.window._enable_event_queue = False  # as it is while the loop runs
    console, said = new_console(Settings()), []
    console.on_print = lambda text, is_error: said.append(text)
    console.start(has_frames=True)
    router = InputRouter(screen.window, console)
    router.has_controls = True
    router.grab_mouse(True)
    user32.MapVirtualKeyW.side_effect = lambda code, _: {BACKQUOTE: ord("`"), ACUTE: 1 << 31 | 0xB4}.get(
        code, code
    )

    def key(code, text="", ctrl=False, alt=False, repeats=0):
        user32.GetKeyState.side_effect = lambda asked: 0x8000 * (ctrl and asked == win.VK_CONTROL)
        for flags in [1] + [WAS_DOWN] * repeats:
            send(screen, win.WM_KEYDOWN, code, flags | ALT_IS_DOWN * alt)
            for each in text:
                send(screen, win.WM_CHAR, ord(each))
        send(screen, win.WM_KEYUP, code, WAS_DOWN)
        router.act()
        console.tick()

    def write(text):
        for each in text:
            key(ord(each.upper()), each)

    return SimpleNamespace(console=console, router=router, said=said, key=key, write=write)


def test_the_context_is_asked_for_as_3_3_core(screen):
    assert screen.window.context._context == "core"
    attributes = list(gl["wglCreateContextAttribsARB"].call_args.args[2])
    assert attributes[:4] == [0x2091, 3, 0x2092, 3]


def test_vsync_sets_the_swap_interval_in_a_window(screen):
    assert gl["wglSwapIntervalEXT"].call_args.args == (1,)
    screen.change(None, False, False)
    assert gl["wglSwapIntervalEXT"].call_args.args == (0,)


def drag_the_window(screen):
    """Windows keeps the thread in a loop of its own, which calls only a timer."""
    send(screen, win.WM_ENTERSIZEMOVE)
    for _ in range(3):
        in_callback(lambda: pyglet.app.platform_event_loop._timer_proc_func(0, 0, 0, 0))
    send(screen, win.WM_EXITSIZEMOVE)


def test_dragging_the_window_draws_frames_and_swaps_nothing_else(screen):
    gdi32.SwapBuffers.reset_mock()
    events.extend([lambda: drag_the_window(screen), lambda: send(screen, win.WM_CLOSE)])
    frames = []
    screen.run(lambda: frames.append(screen.window.flip()))
    assert gdi32.SwapBuffers.call_count == len(frames) == 6


def test_an_error_while_dragging_reaches_the_caller(screen):
    frames = []

    def frame():
        frames.append(1)
        if len(frames) == 3:
            raise UserError("bad")

    events.append(lambda: drag_the_window(screen))
    with pytest.raises(UserError, match="bad"):
        screen.run(frame, lambda: len(frames) > 9)
    assert len(frames) == 3


def test_ctrl_c_inside_a_message_is_not_dropped(screen):
    events.extend([lambda: signal.raise_signal(signal.SIGINT), int])
    with pytest.raises(KeyboardInterrupt):
        screen.run(int, lambda: not events)


def test_a_minimised_window_has_no_size(screen):
    send(screen, win.WM_SIZE, win.SIZE_MINIMIZED)
    assert screen.size == (0, 0)
    send(screen, win.WM_SIZE, win.SIZE_RESTORED, 720 << 16 | 1280)
    assert screen.size == (1280, 720)


@pytest.mark.parametrize("buttons", [0, 1])
def test_looking_is_as_fast_with_a_button_down(screen, pc, buttons):
    def raw_input(handle, kind, record, *_):
        record._obj.header.dwType, record._obj.data.mouse.lLastX = win.RIM_TYPEMOUSE, 10

    user32.GetRawInputData.side_effect = raw_input
    screen.window._exclusive_mouse_buttons = buttons
    send(screen, win.WM_INPUT)
    assert pc.router.read().look == (10 * pc.console.settings.mouse_speed, 0)


def test_the_console_takes_altgr_dead_keys_and_shortcuts(pc):
    pc.router.console_input._clipboard = lambda: "pasted"
    pc.key(BACKQUOTE, "`", repeats=2)
    pc.write("echo one two")
    pc.key(win.VK_BACK, "\x7f", ctrl=True)
    pc.key(ord("V"), "@", ctrl=True, alt=True)  # AltGr, on a Czech keyboard
    pc.key(ACUTE)
    pc.key(ord("E"), "é")
    pc.key(BACKQUOTE, "`")
    pc.key(BACKQUOTE, "`")
    pc.key(ord("V"), "\x16", ctrl=True)
    pc.key(win.VK_RETURN, "\r")
    assert pc.said == ["one @épasted"]
