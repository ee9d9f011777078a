"""A timedemo's statistics, as JSON, CSV and text. docs/timedemo-method.md defines each figure."""

import csv
import io
import json
import math
import statistics
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from terrain_demo.base.errors import counted, printable
from terrain_demo.base.outputs import write_output
from terrain_demo.bench.timedemo import Sample
from terrain_demo.settings import Settings

VERSION = 3  # of the JSON's names, and of the way that frames are timed
Result = dict[str, Any]
LOWS = {"1": 100, "0_1": 1000}  # the 1% and 0.1% lows take the worst one frame in this many


def figures(samples: list[Sample]) -> Result:
    """Return the statistics of some timed frames, under their names in the JSON."""
    milliseconds = np.sort([sample.seconds for sample in samples]) * 1000
    seconds = float(milliseconds.sum()) / 1000
    triangles = sum(sample.triangles for sample in samples)
    lows = {}
    for name, share in LOWS.items():
        worst = milliseconds[-math.ceil(len(samples) / share) :]
        lows[f"fps_low_{name}_rank"] = 1000 / float(worst[0])
        lows[f"fps_low_{name}_mean"] = 1000 / float(worst.mean())
    ranks = {"min": 0, "median": 50, "p90": 90, "p95": 95, "p99": 99, "p99_9": 99.9, "max": 100}
    cpu = np.array([sample.cpu_seconds for sample in samples]) * 1000
    return {
        "frames": len(samples),
        "seconds": seconds,
        "fps": len(samples) / seconds,
        "triangles_per_second": triangles / seconds,
        **{f"frame_ms_{name}": float(np.percentile(milliseconds, rank)) for name, rank in ranks.items()},
        **lows,
        "cpu_ms_median": float(np.median(cpu)),
        "cpu_ms_mean": float(cpu.mean()),
        "loading_seconds": sum(sample.loading_seconds for sample in samples),
        "triangles_mean": triangles / len(samples),
        "draw_calls_max": max(sample.draw_calls for sample in samples),
        "texture_loads_max": max(sample.texture_loads for sample in samples),
    }


def figures_of_runs(runs: list[list[Sample]]) -> Result:
    """Return the statistics of all runs' frames together. `frames` and `seconds` are those of one run."""
    whole, each = figures([sample for run in runs for sample in run]), list(map(figures, runs))
    return whole | {
        "frames": len(runs[0]),
        "seconds": whole["seconds"] / len(runs),
        "fps_stdev": statistics.stdev(run["fps"] for run in each) if len(runs) > 1 else None,
        "runs": each,
    }


def peak_rss_mb() -> float:
    """Return the most memory that this process has had resident, in MB."""
    if sys.platform == "win32":
        import psutil

        return float(psutil.Process().memory_info().peak_wset) / 2**20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def title(result: Result) -> str:
    """Return one line with the path, the land and the picture's size."""
    place = "in a window" if result["window"] else "off screen"
    return printable("{path} over {land}, {size[0]}x{size[1]} {0}".format(place, **result))


def heading(result: Result) -> list[str]:
    """Return the lines that open a summary: the title, the renderer and the changed settings."""
    usual = (Settings() if result["kind"] == "live" else Settings(vsync=False, max_fps=0)).listing()
    told_elsewhere = ("SCREEN_WIDTH", "SCREEN_HEIGTH", "PATH", "TIME_DEMO")
    changed = [
        f"{name} {value}" if isinstance(value, str) else f"{name} {value:g}"
        for name, value in result["settings"].items()
        if value != usual[name] and name not in told_elsewhere
    ]
    return [
        title(result),
        printable("on {renderer}, OpenGL {driver}".format(**result)),
        printable(f"settings: {', '.join(changed) or 'the defaults'}"),
    ]


def summary(result: Result) -> str:
    """Return the text that is printed after a timedemo."""
    lines = [
        "{timed} in {seconds:.2f} s: {fps:.1f} fps, {triangles_per_second:,.0f} polygons a second",
        "frame time: median {frame_ms_median:.2f} ms, 90% {frame_ms_p90:.2f}, 99% {frame_ms_p99:.2f}, "
        "99.9% {frame_ms_p99_9:.2f}, worst {frame_ms_max:.2f}",
        "1% low: {fps_low_1_rank:.1f} fps by rank, {fps_low_1_mean:.1f} as the mean of the worst 1%",
        "0.1% low: {fps_low_0_1_rank:.1f} fps by rank, {fps_low_0_1_mean:.1f} as the mean of the worst 0.1%",
        "our own CPU work: median {cpu_ms_median:.2f} ms a frame, mean {cpu_ms_mean:.2f}",
        "{triangles_mean:,.0f} polygons a frame in at most {calls}; {peak_rss_mb:.0f} MB resident",
        "{loading_seconds:.1f} s of loading, warm-up and lead-ins left out",
    ]
    timed, calls = counted(result["frames"], "frame"), counted(result["draw_calls_max"], "draw call")
    lines = [line.format(**result, timed=timed, calls=calls) for line in lines]
    if len(rates := [run["fps"] for run in result["runs"]]) > 1:
        deviation = f"{result['fps_stdev']:.2f} ({result['fps_stdev'] / result['fps']:.1%})"
        lines.insert(
            1, f"{len(rates)} runs: {min(rates):.1f} to {max(rates):.1f} fps, standard deviation {deviation}"
        )
    return "\n".join([*heading(result), "", *lines, *notes(result)])


def notes(result: Result) -> list[str]:
    """Return the lines that close a summary, on whatever limited the result."""
    return ["", *result["limits"].values()] if result["limits"] else []


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    """Return rows as aligned lines, with the first column to the left and the others to the right."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "   ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells
    ]


def frame_rows(runs: list[list[Sample]]) -> list[Result]:
    """Return a row of the CSV for each frame of each run."""
    return [
        {
            "frame": index,
            "path_seconds": each.path_seconds,
            "frame_ms": each.seconds * 1000,
            "cpu_ms": each.cpu_seconds * 1000,
            "triangles": each.triangles,
            "draw_calls": each.draw_calls,
            **dict(zip("xyz", each.pose.position, strict=True)),
            "heading": each.pose.heading,
            "pitch": each.pose.pitch,
            "roll": each.pose.roll,
            "run": number,
        }
        for number, run in enumerate(runs, 1)
        for index, each in enumerate(run)
    ]


def write_json(result: Result, file: Path, overwrite: bool) -> None:
    with write_output(file, overwrite) as stream:  # a file's name may hold bytes that are no text
        stream.write(json.dumps(result, indent=2, ensure_ascii=False).encode(errors="backslashreplace"))
        stream.write(b"\n")


def write_csv(rows: list[Result], file: Path, overwrite: bool) -> None:
    """Write rows that all have the same keys as CSV, with those keys as the header."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows([f"{v:.4f}" if isinstance(v, float) else v for v in row.values()] for row in rows)
    with write_output(file, overwrite) as stream:
        stream.write(text.getvalue().encode())
