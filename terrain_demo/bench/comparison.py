"""Two timedemos side by side, and whether their difference is more than chance."""

import json
import math
import statistics
from pathlib import Path
from typing import Any

import numpy as np

from terrain_demo.base.errors import UserError, printable
from terrain_demo.base.text_file import read_text
from terrain_demo.bench.results import VERSION, Result, table

_FIGURES = {
    "frames": ("frames", ",.0f"),
    "fps": ("average fps", ",.2f"),
    "fps_low_1_rank": ("1% low, by rank", ",.2f"),
    "fps_low_1_mean": ("1% low, mean of the worst", ",.2f"),
    "fps_low_0_1_rank": ("0.1% low, by rank", ",.2f"),
    "fps_low_0_1_mean": ("0.1% low, mean of the worst", ",.2f"),
    "frame_ms_median": ("frame ms, median", ",.2f"),
    "frame_ms_p99": ("frame ms, 99%", ",.2f"),
    "cpu_ms_median": ("our CPU ms, median", ",.2f"),
    "triangles_per_second": ("polygons a second", ",.0f"),
    "triangles_mean": ("polygons a frame", ",.0f"),
    "draw_calls_max": ("most draw calls", ",.0f"),
    "peak_rss_mb": ("MB resident", ",.0f"),
}
_REQUIRED = ("frames", "fps", "workload")
_TYPES = {"workload": str, "settings": dict, "workload_parts": dict, "limits": dict, "runs": list}
_PARTS = {"land": "the land", "path": "the path or the number of frames", "settings": "the settings"}
# Student's t for a two-sided 95% interval, by degrees of freedom.
_STUDENT_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 6: 2.447, 10: 2.228, 30: 2.042, math.inf: 1.960}
_ADVICE = "Save one with `terrain-demo bench --json`."


def read_result(file: Path) -> Result:
    """Read and validate the JSON that `bench --json` wrote."""
    if not (text := read_text(file, allow_pipe=True)).strip():
        raise UserError(f"{file}: is empty. {_ADVICE}")
    try:
        result = json.loads(text)
    except json.JSONDecodeError as error:
        raise UserError(
            f"{file}, line {error.lineno}: is not JSON, or is cut short ({error.msg}). {_ADVICE}"
        ) from None
    except (ValueError, RecursionError):  # a number of thousands of digits, or lists as deep
        result = None
    if not (isinstance(result, dict) and result.keys() & {"renderer", *_REQUIRED}):
        raise UserError(f"{file}: is not a timedemo's result. {_ADVICE}")
    if result.get("kind") in ("sweep", "peak", "live"):
        raise UserError(f"{file}: is the result of --{result['kind']}. Only plain timedemos are compared.")
    if _is_number(result.get("version")) and result["version"] > VERSION:
        raise UserError(
            f"{file}: is from a newer terrain-demo (version {result['version']}). Upgrade this one."
        )
    if missing := [name for name in _REQUIRED if name not in result]:
        raise UserError(f'{file}: is not a timedemo\'s result: it has no "{missing[0]}". {_ADVICE}')
    if damaged := [name for name, value in result.items() if not _is_valid(name, value)]:
        raise UserError(f'{file}: its "{damaged[0]}" is not as a timedemo writes it. {_ADVICE}')
    return result


def _is_number(value: object, minimum: float = 0.0) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and minimum <= value < 1e18


def _is_valid(name: str, value: Any) -> bool:
    if name in _FIGURES or name == "version":
        return _is_number(value, 1e-9 if name in _REQUIRED else 0.0)
    if name == "runs" and isinstance(value, list):
        return all(isinstance(run, dict) and _is_valid("fps", run.get("fps")) for run in value)
    return isinstance(value, _TYPES.get(name, object))


def margin(a: list[float], b: list[float]) -> float | None:
    """Return the half-width of the 95% confidence interval for a difference of means (Welch's t-test).

    A single run is assumed to have the other side's variance. Two single runs give None.
    """
    few, many = sorted((a, b), key=len)
    if len(many) < 2:
        return None
    shares = [statistics.variance(runs if len(runs) > 1 else many) / len(runs) for runs in (few, many)]
    freedom = len(many) - 1.0
    if len(few) > 1 and all(shares):
        freedom = sum(shares) ** 2 / (shares[0] ** 2 / (len(few) - 1) + shares[1] ** 2 / (len(many) - 1))
    known = sorted((1 / degrees, t) for degrees, t in _STUDENT_T.items())
    return float(np.interp(1 / freedom, *np.transpose(known))) * math.sqrt(sum(shares))


def comparison(a: Result, b: Result, names: tuple[str, str]) -> str:
    """Return the report that `compare` prints for two results and their files' names."""
    rows = [("", "A", "B", "B against A"), ("runs", *(str(len(_rates(each))) for each in (a, b)), "")]
    for name, (label, form) in _FIGURES.items():
        if name in a and name in b:
            change = f"{b[name] / a[name] - 1:+.1%}" if a[name] and a[name] != b[name] else ""
            rows.append((label, format(a[name], form), format(b[name], form), change))
    shared = [note for note in _notes(a) if note in _notes(b)]
    lines = [*_heading("A", names[0], a, shared), *_heading("B", names[1], b, shared)]
    lines += ["Both:", *(f"   {note}" for note in shared)] if shared else []
    lines += ["", *table(rows), ""]
    return "\n".join(map(printable, [*lines, *_differences(a, b), _verdict(a, b)]))


def _notes(result: Result) -> list[str]:
    """Return a line on the machine that a result came from, and one for each of its limits."""
    machine = ", ".join(str(result[key]) for key in ("renderer", "driver", "system") if key in result)
    return [note for note in (machine, *result.get("limits", {}).values()) if note]


def _heading(letter: str, name: str, result: Result, shared: list[str]) -> list[str]:
    flown = f", {result['path']} over {result['land']}" if {"path", "land"} <= result.keys() else ""
    return [f"{letter}: {name}{flown}", *(f"   {note}" for note in _notes(result) if note not in shared)]


def _differences(a: Result, b: Result) -> list[str]:
    """Return lines that say how two results differ in workload, settings and method."""
    lines = ["The workload is the same: both drew the same frames."]
    if a["workload"] != b["workload"]:
        parts = [_PARTS[name] for name in _differing(a, b, "workload_parts") if name in _PARTS]
        where = f" in {' and '.join(parts)}" if parts else ""
        lines = [f"The workloads differ{where}: the two did not draw the same frames."]
    if settings := _differing(a, b, "settings"):
        lines.append("Settings that differ:")
        lines += [f"   {name}: {first} in A, {second} in B" for name, (first, second) in settings.items()]
    if a.get("version") != b.get("version"):
        lines.append("They were timed by different versions of terrain-demo, whose methods differ.")
    elif a.get("window") != b.get("window"):
        lines.append("Only one was in a window, where each frame is also copied to the screen.")
    return lines


def _differing(a: Result, b: Result, section: str) -> dict[str, tuple[object, object]]:
    """Return both results' values for each entry of a section in which they differ."""
    first, second = a.get(section), b.get(section)
    if not (first and second):
        return {}
    pairs = {name: (first.get(name, "absent"), second.get(name, "absent")) for name in first | second}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def _rates(result: Result) -> list[float]:
    """Return each run's frames a second."""
    return [run["fps"] for run in result.get("runs") or [result]]


def _verdict(a: Result, b: Result) -> str:
    """Return a sentence on whether the difference in frame rate is statistically significant."""
    change, within = b["fps"] / a["fps"] - 1, margin(_rates(a), _rates(b))
    told = f"B's frame rate is {abs(change):.1%} {'higher' if change > 0 else 'lower'}"
    told = told if change else "The frame rates are equal"
    if within is None:
        return f"{told}. Single runs have no spread, so this may be chance: use `bench --runs 3`."
    within /= a["fps"]
    finding = "more than their spread" if abs(change) > within else "within their spread, and may be chance"
    assumed = ", if the single run varies as the others do" if 1 in map(len, map(_rates, (a, b))) else ""
    return f"{told}: {finding} (chance gives up to {within:.1%}, at 95% confidence{assumed})."
