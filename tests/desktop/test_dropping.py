"""Files dragged onto a real window."""

import numpy as np

from tests.support.dragging import drop
from tests.support.program import eventually

FILES = "text/uri-list"


def test_a_dropped_file_opens_and_anything_else_does_no_harm(start, folder, display):
    window = start("--size", "160x120")

    def drop_file(name, formats=(FILES,)):
        assert drop(display, int(window.ask()), f"{(folder / name).as_uri()}\r\n", formats)

    assert not drop(display, int(window.ask()), "some words", ["text/plain"])
    for name, formats in [("Róma #1.npy", [FILES]), ("b.npy", ["STRING", "TEXT", "text/plain", FILES])]:
        np.save(folder / name, np.zeros((9, 9)))
        drop_file(name, formats)
        eventually(lambda name=name: window.title().endswith(f"{name}, a tour"))
    drop_file("east.pth")
    eventually(lambda: window.title().endswith("b.npy, east.pth"))
    drop_file("terrain.cfg")
    eventually(lambda: "terrain.cfg: " in window.output())
    assert window.process.poll() is None
