"""The interface inside other programs: scripts, a Jupyter kernel, and the examples."""

import base64
import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from jupyter_client.manager import KernelManager
from PIL import Image

from terrain_demo.base.folders import SHIPPED
from tests.support import maps
from tests.support.program import environment_with, eventually

# Importing rasterio sets two variables of its own, so the host imports that first.
HOST_STATE = """
import gc, locale, logging, multiprocessing, os, random, signal, sys, threading, warnings
import matplotlib, numpy as np, PIL.Image, PIL.ImageFile, rasterio

def state():
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    return {
        "signals": {number: signal.getsignal(number) for number in signal.valid_signals()},
        "logging": {each.name: each.level for each in loggers if getattr(each, "level", 0)},
        "handlers": list(logging.root.handlers),
        "warnings": list(warnings.filters),
        "matplotlib": repr(dict.items(matplotlib.rcParams)),
        "pillow": (PIL.Image.MAX_IMAGE_PIXELS, PIL.ImageFile.LOAD_TRUNCATED_IMAGES),
        "environment": dict(os.environ),
        "interpreter": (sys.getswitchinterval(), sys.getrecursionlimit(), gc.isenabled(), sys.stdout.errors),
        "folder": (os.getcwd(), list(sys.path), locale.setlocale(locale.LC_ALL)),
        "numpy": (np.geterr(), np.random.get_state()[1].tobytes(), random.getstate()),
        "start method": multiprocessing.get_start_method(allow_none=True),
    }

def changes(before):
    return {name: value for name, value in state().items() if value != before[name]}
"""


def made_small(code):
    code = re.sub(r"(?<!normal\()size=\(\d+, \d+\)", 'size=(48, 28), quality="low"', code)
    return re.sub(r"frames=\d+", "frames=2", code)


def test_importing_loads_no_library_and_opens_no_device(script):
    script("""
        import sys, threading
        import terrain_demo as td
        assert issubclass(td.UserError, Exception) and "Terrain" in dir(td)
        assert not {"numpy", "PIL", "numba", "moderngl", "pyglet"} & set(sys.modules)
        from terrain_demo import Terrain
        assert not {"moderngl", "pyglet", "rasterio", "matplotlib"} & set(sys.modules)
        assert threading.active_count() == 1
    """)


def test_heights_and_exports_need_no_opengl(script, hills):
    text = """
        import terrain_demo as td
        land = td.Terrain("hills.npy")
        land.export("a.npy")
        try:
            land.render()
        except td.UserError as error:
            print(error)
        print(land.height(0, 0))
    """
    said = script(text, __EGL_VENDOR_LIBRARY_FILENAMES="none.json")
    assert "apt install libegl1" in said and float(said.split()[-1]) == hills[-1, 0]


def test_using_it_leaves_the_host_process_as_it_was(script, hills, folder):
    maps.write_gdal(folder / "map.tif", hills, **maps.UTM)
    Image.new("RGB", (8, 4), "red").save("red.png")
    Path("a.cfg").write_text("FOV 50\nQUALITY low")
    use = """
import shutil, types
from terrain_demo.render.gl import context
context.shutil = types.SimpleNamespace(disk_usage=lambda _: types.SimpleNamespace(free=0))
with td.Terrain("map.tif", config="a.cfg", drape="red.png", size=(32, 18)) as land:
    land.render(), land.depth(), land.export("a.tif"), land.export("a.png")
    land.video("a.webp", frames=2)
assert not changes(before), changes(before)
assert threading.active_count() == 1, threading.enumerate()
assert not [name for name in calls if name == "mallopt"]
"""
    start = """
calls = []
sys.addaudithook(lambda event, values: event == "ctypes.dlsym" and calls.append(values[1]))
before = state()
import terrain_demo as td
"""
    script(HOST_STATE + start + use)


def test_a_script_with_no_main_guard_runs_once_and_ends_without_closing(script):
    said = script("""
        import terrain_demo as td
        print("started")
        kept = td.Terrain(size=(32, 18), view_distance=1000, quality="low")
        print(kept.render().size)
        td.Terrain([[1, 2], [3, 4]], quality="low").render((5, 0, 20, 0, -60), size=(32, 18))
    """)
    assert said == "started\n(32, 18)\n"


def test_lands_opened_in_a_loop_give_their_memory_back(script, hills):
    said = script("""
        import gc, mmap, pathlib
        import terrain_demo as td
        for _ in range(8):
            with td.Terrain("hills.npy", quality="low") as land:
                land.render((0, 0, 900, 45, -20), size=(32, 18))
            gc.collect()
            print(int(pathlib.Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20)
    """)
    megabytes = [float(each) for each in said.split()]
    assert megabytes[-1] - megabytes[2] < 120  # a context that is not freed keeps about 60


def test_a_forked_process_is_told_to_open_its_own(script, hills):
    said = script("""
        import os, warnings
        import terrain_demo as td
        warnings.simplefilter("ignore", DeprecationWarning)
        land = td.Terrain("hills.npy", size=(32, 18), quality="low")
        land.render()
        if not os.fork():
            try:
                land.render()
            except td.UserError as error:
                print(error, flush=True)
            os._exit(0)
        os.wait()
    """)
    assert "forked process" in said


def test_fly_returns_when_the_window_closes_and_can_be_called_again(folder, display, hills):
    use = """
before = state()
import terrain_demo as td
with td.Terrain(np.load("hills.npy"), size=(96, 54), music="none", quality="low") as land:
    camera = (300, -100, 400, 30, -30)
    land.run("flatten 300 200 100 77")
    picture = land.render(camera)
    land.fly()
    assert land.render(camera) == picture
    land.fly("flatten 900 400 100 33; CELL_SIZE 11; wait 2; screenshot seen.png; quit", size=(120, 80))
    assert (land.height(300, 200), land.height(900, 400), land.bounds[2]) == (77, 33, 1280)
    assert land.render(camera) != picture
    land.fly("open hills.npy; wait; flatten 300 200 100 5; quit")
    assert land.height(300, 200) == 77
assert not changes(before), changes(before)
"""
    variables = environment_with(DISPLAY=display)

    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=variables, capture_output=True, text=True).stdout

    command = [sys.executable, "-c", HOST_STATE + use]
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as process:
        try:
            search = "search", "--onlyvisible", "--name", "^terrain-demo: array"
            eventually(lambda: process.poll() is not None or xdotool(*search), 90)
            xdotool("key", "alt+F4")
            errors = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 0, errors
    seen = np.array(Image.open("seen.png"))
    assert seen.shape == (80, 120, 3) and seen.std() > 10


def test_fly_with_no_display_is_an_error(script, hills):
    said = script("""
        import terrain_demo as td
        try:
            td.Terrain("hills.npy").fly()
        except td.UserError as error:
            print(error)
    """)
    assert "no display" in said


def test_a_jupyter_kernel_shows_a_terrain_its_pictures_and_its_warnings(folder, hills):
    private = {name: str(folder / "jupyter") for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR")}
    manager = KernelManager(transport="tcp", ip="127.0.0.1", connection_file=str(folder / "kernel.json"))
    manager.kernel_spec.argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager.start_kernel(env=environment_with(**private), cwd=folder)
    client = manager.client()

    def cell(code):
        shown = []
        reply = client.execute_interactive(code, output_hook=shown.append, timeout=120)["content"]
        assert reply["status"] == "ok", "\n".join(reply["traceback"])
        outputs = [each["content"].get("data") or {"text": each["content"].get("text")} for each in shown]
        return {kind: value for each in outputs for kind, value in each.items() if value}

    try:
        client.start_channels()
        client.wait_for_ready(60)
        cell("import numpy as np, terrain_demo as td")
        cell("ours = td.Terrain(size=(64, 36), view_distance=1000, quality='low'); ours.render()")
        shown = cell("land = td.Terrain(np.load('hills.npy'), size=(64, 36), quality='low'); land")
        assert "129 x 65 samples" in shown["text/plain"]
        picture = Image.open(io.BytesIO(base64.b64decode(cell("land.render()")["image/png"])))
        assert picture.size == (64, 36) and np.std(picture) > 10
        assert "under the ground" in cell("land.render((300, 300, -5, 0, 0))")["text"]
        assert "frames 0-1" in cell("land.video('a.mp4', frames=2)")["text/plain"]
        assert "image/png" in cell("ours.render()")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize(
    ("name", "pictures"),
    [
        ("array_to_picture", ["volcano-morning.png", "volcano-evening.png"]),
        ("dig_and_export", ["crater.png"]),
        ("orbit_film", ["orbit.webp"]),
    ],
)
def test_the_examples_run(script, name, pictures):
    assert script(made_small((SHIPPED / "examples" / f"{name}.py").read_text()))
    for file in pictures:
        assert np.std(Image.open(file).convert("L")) > 10


def test_the_manuals_examples_run(script, hills):
    shutil.copy("hills.npy", "heights.npy")
    page = (SHIPPED / "docs" / "python.md").read_text(encoding="utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    script(made_small(code))
