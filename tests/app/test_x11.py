"""Keyboard layouts and a lost display, each on an X server of its own."""

import subprocess
from contextlib import closing

import pytest

from tests.support.program import Window, eventually, x_server


@pytest.fixture
def server():
    with x_server("320x240") as server:
        yield server


@pytest.fixture
def window(folder, server):
    words = "--size", "96x64", "--exec", "V_SHADING 0; bind 1 echo one"
    with closing(Window(folder, server.name, "hills.npy", *words)) as window:
        window.wait_until_flying()
        yield window


def test_a_lost_display_ends_the_program_with_a_message(server, window):
    server.terminate()
    assert window.process.wait(30) == 2
    assert window.output().splitlines()[-1] == "terrain-demo: the connection to the display was lost."


def test_a_german_keyboard(server, window):
    window.xdotool("key", "shift")  # the first fake key resets the server's layout
    subprocess.run(["setxkbmap", "-display", server.name, "de"], check=True)
    left_of_1, one = 49, 10  # keycodes
    window.xdotool("keydown", one, "keydown", "shift", "keyup", one, "keyup", "shift", "key", one)
    window.xdotool("key", left_of_1, "type", "echo ")  # that key is a dead ^
    window.xdotool("key", "dead_acute", "e", "odiaeresis", "at", "Return")
    eventually(lambda: window.output().count("\n") == 3)
    assert window.output().split() == ["one", "one", "éö@"]


def test_a_letter_of_two_code_points_does_no_harm(server, window):
    window.xdotool("key", "shift")
    subprocess.run(["setxkbmap", "-display", server.name, "ara"], check=True)
    window.xdotool("key", 56, 10)  # the ligature of lam and alef, then 1
    eventually(lambda: window.output())
    assert window.output() == "one\n"
