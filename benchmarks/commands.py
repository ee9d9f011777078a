"""Wall time, CPU time and peak memory of every command and every Python call.

    python -m benchmarks.commands [WORD...]

Each is timed on a small map, on a large one, and with ten times the usual pixels, frames, markers, fixes,
keys or edits. Words choose the rows that hold them all, as in `large export`. A command is a new process. The
Python calls on one land share a process, whose peak so far is shown. The disk cache starts empty, and the
driver draws nothing unless --draw is given, so the times are our own. It runs on Linux, and opens no window.
"""

import argparse
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROGRAM = [sys.executable, "-m", "terrain_demo"]
ON_EACH_MAP = """
info {0}.tif
shot {0}.tif -o a.png --depth a.npy
shot {0}.tif -o a.jpg --fit
tour {0}.tif -o a.pth
video {0}.tif -o a.mp4 --range 0-19 --size 640x360
video {0}.tif -o a.webp --frames 3 --preview --path {0}.gpx
export {0}.tif -o b.tif
export {0}.tif -o b.png
export {0}.tif -o b.r16 --samples 1025
export {0}.tif -o b.npy
export {0}.tif -o b.glb
bench {0}.tif --headless --frames 2 --size 640x360
serve {0}.tif --listen 127.0.0.1:0 --exec quit
textures {0}-textures
"""
ONCE = """
--help
shot --help
info --json
shot -o a.png
video -o frames --range 0-19 --size 640x360
video small.tif -o a.mp4 --range 0-9 --preview --music
export -o b.tif
bench small.tif --headless --frames 1 --runs 2 --json a.json --csv a.csv --chart chart.png
bench small.tif --headless --sweep --frames 1 --size 160x90
bench small.tif --headless --peak --frames 1 --size 160x90
bench small.tif --headless --live --seconds 1
compare a.json a.json
"""
TENFOLD = """
shot small.tif -o a.png --size 4048x2276
video small.tif -o a.mp4 --range 0-199 --size 640x360
info tenfold.yaml
shot tenfold.yaml -o a.png
tour large.tif -o a.pth --path tenfold.gpx
shot large.tif -o a.png --path tenfold.pth
shot small.tif -o a.png --exec "load tenfold"
export small.tif -o b.npy --step 3 --exec "load tenfold"
textures tenfold-textures
"""
CALLS = """
import terrain_demo as td
land = td.Terrain(heights, cell_size=25)
land.bounds, land.info, land.settings, land.fingerprint, repr(land)
land.height(900, 900)
[land.height(x, 900) for x in range(1000)]
land.height(*points)
land.render(camera)
land.render(camera, time_of_day=18)
land.depth(camera)
land.render()
land.render(look_at=(2000, 2000))
land.shot("a.png", camera)
land.run("crater 900 900 120 40")
land.render(camera)
[land.run(f"crater {x} 900 30 5") for x in range(0, 3000, 30)]
land.set(height_scale=2)
land.video("a.webp", range=(0, 4), size=(320, 180))
land.export("b.npy", samples=513)
land.close()
land = td.Terrain(f"{name}.tif")
[land.locate(44.27, -71.33) for _ in range(1000)]
"""
TENFOLD_CALLS = """
import terrain_demo as td
land = td.Terrain(size=(640, 360))
land.height(*points)
[land.render((900 + 20 * step, 0, 700, 0, -25)) for step in range(10)]
land.run("; ".join(f"crater {x} 900 30 5" for x in range(1000)))
lands = [td.Terrain(np.eye(100)) for _ in range(10)]
"""


def print_row(group, what, wall, cpu, kilobytes):
    print(f"| {group} | `{what}` | {wall:.2f} | {cpu:.2f} | {kilobytes / 1024:.0f} |", flush=True)


def time_command(group, line):
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        drawing = {"GALLIUM_NOOP": "0"} if "--sweep" in line else {}  # it measures what was drawn
        with subprocess.Popen([*PROGRAM, *shlex.split(line)], env=os.environ | drawing, **streams) as process:
            _, status, used = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            raise SystemExit(f"{line}: failed.\n{log.read()}")
    print_row(group, line, time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss)


def time_calls(group):
    import numpy as np  # not at the top, since a child process inherits its parent's peak memory

    is_tenfold = group == "tenfold"
    names = {"np": np, "name": group, "camera": (900, 0, 1900, 0, -25)}
    names["heights"] = None if is_tenfold else np.load(f"{group}.npy")
    names["points"] = np.random.default_rng(0).uniform(0, 5000, (2, 10**6 if is_tenfold else 10**5))
    for line in (TENFOLD_CALLS if is_tenfold else CALLS).strip().splitlines():
        wall, cpu = time.perf_counter(), time.process_time()
        exec(line, names)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print_row(f"{group}, Python", line, wall, cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--draw", action="store_true", help="let the driver draw")
    parser.add_argument("--calls", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.calls:
        time_calls(arguments.calls)
        return

    def is_chosen(row):
        return all(word in row for word in arguments.words)

    groups = {name: ON_EACH_MAP.format(name) for name in ("small", "large")}
    groups = {"usual": ONCE, **groups, "tenfold": TENFOLD}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(PYTHONPATH=str(ROOT), XDG_CACHE_HOME=folder, XDG_STATE_HOME=f"{folder}/state")
        os.environ.update({} if arguments.draw else {"GALLIUM_NOOP": "1"})
        subprocess.run([sys.executable, "-m", "benchmarks.command_inputs", folder], check=True)
        subprocess.run([sys.executable, "-m", "terrain_demo.compiling"], check=True)
        print("| Input | What | Wall, s | CPU, s | Peak, MB |\n|---|---|---|---|---|", flush=True)
        for group, lines in groups.items():
            for line in lines.strip().splitlines():
                if is_chosen(f"{group} {line}"):
                    time_command(group, line)
            if group != "usual" and is_chosen(f"{group} Python"):
                subprocess.run([sys.executable, "-m", "benchmarks.commands", "--calls", group], check=True)


if __name__ == "__main__":
    main()
