"""Running the real program, as a user's shell would."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from tempfile import NamedTemporaryFile

from PIL import Image, ImageGrab

from tests.support.forked import Forked

EASTWARD = (
    "keys:\n- {t: 0, at: [0, 600, 500], heading: 90}\n- {t: 1000, at: [20000, 600, 500], heading: 90}\n"
)
NO_DRAWING = {"GALLIUM_NOOP": "1"}  # Mesa then takes every call and draws nothing
_READ_AT_STARTUP = "PYTHON", "NUMBA", "LANG", "LC_"


def environment_with(**changes):
    inherited = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    return inherited | changes


def run(folder, *words, module="terrain_demo", **environment):
    """Returns the finished process. It gets a new interpreter only if it needs one."""
    is_ours = module == "terrain_demo" or module.startswith("tests.support.")
    if not is_ours or any(name.startswith(_READ_AT_STARTUP) for name in environment):
        command = [sys.executable, "-m", module, *map(str, words)]
        return subprocess.run(
            command,
            cwd=folder,
            env=environment_with(**environment),
            capture_output=True,
            text=True,
            timeout=120,
        )
    with NamedTemporaryFile("r") as stdout, NamedTemporaryFile("r") as stderr:
        process = Forked(module, words, folder, environment_with(**environment), stdout.name, stderr.name)
        try:
            return subprocess.CompletedProcess(process.args, process.wait(120), stdout.read(), stderr.read())
        finally:
            process.kill()


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


@contextmanager
def x_server(size):
    """Runs a private X server, and gives its process, whose `name` is that of the display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.name = f":{int(server.stdout.readline())}"
            yield server
        finally:
            server.terminate()


class Window:
    """The program in a window, driven by xdotool."""

    def __init__(self, folder, display, *words):
        self.folder, self.display = folder, display
        self._output = folder / "output.txt"
        self._output.write_text("")
        environment = environment_with(DISPLAY=display)
        self.process = Forked("terrain_demo", words, folder, environment, self._output, self._output)

    def wait_until_flying(self):
        eventually(lambda: self.process.poll() is not None or ", " in self.title())
        assert self.process.poll() is None, self.output()

    def close(self):
        self.process.kill()
        self.process.wait()

    def output(self):
        return self._output.read_text()

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=environment_with(DISPLAY=self.display), capture_output=True, text=True
        ).stdout

    def ask(self, *words):
        return self.xdotool("search", "--onlyvisible", "--name", "^terrain-demo", *words)

    def title(self):
        return self.ask("getwindowname").strip()

    def box(self):
        geometry = dict(line.split("=") for line in self.ask("getwindowgeometry", "--shell").split())
        return tuple(int(geometry.get(name, 0)) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def screen(self):
        x, y, width, height = self.box()
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display)

    def screenshot(self):
        """Press F12. Returns the picture, and the camera's x, y, z, heading, pitch and roll."""
        before = self.output().count("--camera=")
        self.xdotool("key", "F12")
        eventually(lambda: self.output().count("--camera=") > before)
        file, camera = re.findall(r"(.*) --camera=(.*)", self.output())[-1]
        with Image.open(self.folder / file) as picture:
            return picture.copy(), [float(value) for value in camera.split(",")]

    def command(self, line):
        """Type a line into the console. Returns what it printed."""
        before = len(self.output())
        self.xdotool("key", "grave", "type", "--delay", 2, f"{line}; echo DONE")
        self.xdotool("key", "Return", "grave")
        eventually(lambda: "DONE\n" in self.output()[before:])
        return self.output()[before:].partition("DONE\n")[0]

    def camera(self):
        return self.screenshot()[1]
