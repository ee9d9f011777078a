"""Runs the program on a screen that is minimised, then twice as dense. Prints what it draws and waits."""

import sys
import time

from terrain_demo.app.screen import Screen
from terrain_demo.app.x11_window import X11Window
from terrain_demo.cli import main

sizes, show = [(400, 300), (0, 0), (800, 600), (800, 600)], Screen.show


def noting_sleep(seconds):
    print("slept" if sizes[0] != (0, 0) else f"minimised {sizes.pop(0)}")


def noting_show(screen, renderer):
    show(screen, renderer)
    print(f"drew {renderer.picture().shape} vsync {screen.window.vsync} full {screen.window.fullscreen}")
    screen.stop() if len(sizes) == 1 else sizes.pop(0)


X11Window.get_framebuffer_size = lambda window: sizes[0]
Screen.show, time.sleep = noting_show, noting_sleep
raise SystemExit(main(sys.argv[1:]))
