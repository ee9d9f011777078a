"""Our window and input on pyglet's own macOS code. test_other_systems.py runs this in its own process."""

from tests.support.fake_macos import COMMAND, OPTION, POINTS, SHIFT, application

# isort: split
import signal
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from terrain_demo.app.input_router import InputRouter
from terrain_demo.app.screen import Screen
from terrain_demo.base.errors import UserError
from terrain_demo.console.basic_commands import new_console
from terrain_demo.settings import Settings

ESCAPE, RETURN, BACKSPACE, LEFT, HOME, LEFT_OPTION, LEFT_COMMAND = 0x35, 0x24, 0x33, 0x7B, 0x73, 0x3A, 0x37


@pytest.fixture
def screen(monkeypatch):
    monkeypatch.setattr("terrain_demo.app.screen.window_context", lambda: None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as the command line does
    with closing(Screen((1280, 720), False, True)) as screen:
        yield screen


@pytest.fixture
def mac(screen):
    """A flight with the mouse captured. `said` gathers what the console prints."""
    screen.window._enable_event_queue = False  # as it is while the loop runs
    console, said = new_console(Settings()), []
    console.on_print = lambda text, is_error: said.append(text)
    console.start(has_frames=True)
    router = InputRouter(screen.window, console)
    router.has_controls = True
    router.grab_mouse(True)

    def key(characters="", flags=0, code=0, text=None, selector=None, is_released=True):
        """The text view interprets a key first, and then passes it on to the view."""
        event = MagicMock(keyCode=lambda: code, modifierFlags=lambda: flags, isARepeat=bool)
        event.charactersIgnoringModifiers.return_value = characters
        view = application.window.view
        text_view, text = view._textview, characters if text is None else text
        text_view.nextResponder = lambda: view
        text_view.interpretKeyEvents_ = lambda _: (
            getattr(text_view, selector)(None) if selector else text and text_view.insertText_(text)
        )
        text_view.keyDown_(event)
        if is_released and not flags & COMMAND:
            text_view.keyUp_(event)
        router.act()
        console.tick()
        return event

    def modifier(code, flags):
        application.window.view.flagsChanged_(MagicMock(keyCode=lambda: code, modifierFlags=lambda: flags))
        router.act()

    def write(text):
        for each in text:
            key(each)

    def enter():
        key(code=RETURN)
        return said.pop()

    return SimpleNamespace(
        console=console, router=router, said=said, key=key, modifier=modifier, write=write, enter=enter
    )


def test_signals_stay_ours_once_the_window_is_open(screen):  # first, since pyglet takes them on import
    assert signal.getsignal(signal.SIGINT) is signal.getsignal(signal.SIGTERM) is signal.default_int_handler


@pytest.mark.parametrize("source", ["Cmd+Q", "the Dock"])
def test_quitting_returns_from_the_loop(screen, source):
    receiver = application.window.delegate if source == "Cmd+Q" else application
    application.events.extend([int, lambda: receiver.terminate_(None)])
    frames = []
    screen.run(lambda: frames.append(1))
    assert frames == [1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("is_in_frame", [False, True])
def test_a_signal_interrupts_the_caller(screen, number, is_in_frame):
    def frame():
        if is_in_frame:
            signal.raise_signal(number)
            pytest.fail("the frame went on")

    if not is_in_frame:
        application.events.append(lambda: signal.raise_signal(number))
    with pytest.raises(KeyboardInterrupt):
        screen.run(frame)
    assert signal.getsignal(number) is signal.default_int_handler


def test_an_error_in_a_frame_ends_the_loop_at_once(screen):
    frame = MagicMock(side_effect=UserError("bad"))
    with pytest.raises(UserError, match="bad"):
        screen.run(frame)
    assert frame.call_count == 1


def test_sizes_are_points_and_fullscreen_fills_the_screen(screen):
    assert screen.size == (2560, 1440)
    for size, fullscreen, points in [
        (None, True, POINTS),
        (None, False, (1280, 720)),
        ((9999, 800), False, (1440, 800)),
    ]:
        screen.change(size, fullscreen, True)
        assert screen.size == (2 * points[0], 2 * points[1])


def test_a_frame_that_resizes_the_window_does_not_start_another(screen):
    log = []

    def frame():
        log.append("begin")
        screen.change((640, 480), False, True)
        log.append("end")

    screen.run(frame, lambda: "end" in log)
    assert log == ["begin", "end"]


def test_fullscreen_keeps_the_mouse_and_closing_gives_the_display_back(screen, mac):
    screen.set_fullscreen(True)
    assert screen.window._mouse_exclusive
    screen.window.screen.release_display.reset_mock()
    screen.close()
    screen.window.screen.release_display.assert_called()


def test_looking_is_as_fast_with_a_button_down(mac):
    view, event = (
        application.window.view,
        MagicMock(deltaX=lambda: 10.0, deltaY=lambda: 0.0, modifierFlags=int),
    )
    view.mouseMoved_(event)  # pyglet drops the first
    view.mouseMoved_(event)
    plain = mac.router.read().look
    view.mouseDragged_(event)
    assert plain == mac.router.read().look == (10 * mac.console.settings.mouse_speed, 0)


def test_a_trackpads_small_steps_add_up_to_notches(mac):
    mac.console.run_script("bind MWHEELUP echo up", "test")
    for _ in range(9):
        application.window.view.scrollWheel_(MagicMock(deltaX=float, deltaY=lambda: 0.25))
    mac.key()
    assert mac.said == ["up", "up"]


def test_the_console_gets_every_letter_but_not_its_own_key(mac):
    mac.key("é")  # it has no symbol
    mac.key("`", is_released=False)  # the next key comes before this one is up
    mac.write("echo é")
    mac.key("`")
    mac.write("w")
    mac.key(flags=SHIFT, code=ESCAPE)
    mac.key("", OPTION)  # a dead key
    mac.key("u", text="ü")
    assert mac.enter() == "éü"


def test_the_consoles_mac_shortcuts(mac, screen):
    mac.router.console_input._clipboard = lambda: "pasted"
    mac.write("`junk here")
    mac.key(flags=COMMAND, code=BACKSPACE)
    mac.write("ho one two")
    mac.key(flags=OPTION, code=BACKSPACE)
    mac.key(code=HOME, selector="scrollToBeginningOfDocument_")
    mac.write("c")
    mac.key(flags=COMMAND, code=LEFT)
    mac.write("e")
    mac.key(flags=COMMAND, code=LEFT + 1)
    mac.key("v", COMMAND, text="")
    assert mac.enter() == "one pasted"


def test_no_key_sticks(mac):
    mac.console.run_script("bind 1 +back; bind OPTION +speed", "test")
    mac.modifier(LEFT_OPTION, OPTION)
    assert mac.router.read().fast
    mac.modifier(LEFT_COMMAND, COMMAND)
    mac.key("w", COMMAND, text="")  # macOS sends no release
    mac.modifier(LEFT_COMMAND, 0)
    assert mac.router.read().forward == 0

    event = mac.key("1", is_released=False)
    assert mac.router.read().forward == -1
    event.charactersIgnoringModifiers.return_value = "!"  # Shift has gone down
    application.window.view.keyUp_(event)
    mac.router.act()
    assert mac.router.read().forward == 0
