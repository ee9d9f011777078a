"""Charts of the timedemo, the sweep and the peak search. Importing matplotlib takes half a second."""

import warnings
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from terrain_demo.base.errors import printable
from terrain_demo.base.outputs import write_output
from terrain_demo.bench.results import Result, title

_BLUE, _ORANGE, _GREEN, _INK, _GREY = "#1f6fb2", "#d9741a", "#2e8b62", "#22262b", "#6b7280"
_LIMITS = {"software": "a software renderer", "cap": "capped by the driver", "cpu": "held by our CPU work"}
_STYLE = {
    "text.parse_math": False,  # a name may have dollar signs
    "svg.fonttype": "none",
    "text.color": _INK,
    "axes.labelcolor": _INK,
    "axes.edgecolor": "#c4c9d0",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e9ecf0",
    "xtick.color": _GREY,
    "ytick.color": _GREY,
    "legend.frameon": False,
}
# matplotlib's own typeface has no Chinese, Japanese or Korean.
_FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
_MAX_LINE = 135  # characters


def save_chart(result: Result, rows: list[Result], file: Path, overwrite: bool) -> None:
    """Draw the chart for a result and its rows, in the format that the file's suffix names."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # whatever the user's matplotlibrc says
        matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
        matplotlib.rcParams["font.family"] = [name for name in _FONTS if name in get_font_names()]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box, and kept in an SVG
        figure = Figure((10, 5.6), dpi=140, layout="constrained")
        figure.get_layout_engine().set(rect=(0.01, 0.01, 0.98, 0.83))  # type: ignore[call-arg, union-attr]
        draw = {"timedemo": _frame_times, "sweep": _sweep, "peak": _peak}[result["kind"]]
        headline = draw(figure, result, rows)
        machine = "; ".join([printable(result["renderer"]), *map(_LIMITS.__getitem__, result["limits"])])
        figure.text(0.02, 0.94, headline, size=15, weight="bold")
        figure.text(0.02, 0.895, _shortened(title(result)), color=_GREY)
        figure.text(0.02, 0.86, _shortened(machine), color=_GREY)
        with write_output(file, overwrite) as stream:
            figure.savefig(stream, format=file.suffix[1:].lower())


def _shortened(line: str) -> str:
    half = _MAX_LINE // 2
    return line if len(line) <= _MAX_LINE else f"{line[:half]}…{line[-half:]}"


def _column(rows: list[Result], name: str) -> list[float]:
    return [row[name] for row in rows]


def _frame_times(figure: Figure, result: Result, rows: list[Result]) -> str:
    """Plot a timedemo's frame times and polygons along the path. Return the headline."""
    times, load = figure.subplots(2, sharex=True, height_ratios=(3.5, 1))
    frames, runs = result["frames"], len(result["runs"])
    along, marker = _column(rows[:frames], "path_seconds"), "o" if frames <= 40 else ""
    for name, colour, label in (("frame_ms", _BLUE, "frame"), ("cpu_ms", _ORANGE, "our own CPU work")):
        values = np.reshape(_column(rows, name), (runs, frames))
        label += f", median and range of {runs} runs" if runs > 1 and colour == _BLUE else ""
        times.fill_between(along, values.min(axis=0), values.max(axis=0), color=colour, alpha=0.2, lw=0)
        times.plot(along, np.median(values, axis=0), color=colour, lw=1.1, marker=marker, ms=3, label=label)
    for name, label, dashes in (("frame_ms_median", "median", "--"), ("frame_ms_p99", "99%", ":")):
        times.axhline(result[name], color=_INK, lw=0.9, ls=dashes, label=f"{label} {result[name]:.2f} ms")
    times.set(ylabel="milliseconds", ylim=(0, 1.08 * result["frame_ms_max"]))
    times.legend(ncols=4, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    polygons = _column(rows[:frames], "triangles")
    load.fill_between(along, polygons, color=_GREEN, alpha=0.15, lw=0)
    load.plot(along, polygons, color=_GREEN, lw=1, marker=marker, ms=3)
    load.set(xlabel="seconds along the path", ylabel="polygons", ylim=(0, 1.15 * max(*polygons, 1)))
    load.yaxis.set_major_formatter(EngFormatter(sep=""))
    for axes in (times, load):
        axes.margins(x=0.005)
    return "{fps:,.1f} fps on average; 1% low {fps_low_1_rank:,.1f} by rank".format(**result)


def _sweep(figure: Figure, result: Result, rows: list[Result]) -> str:
    """Plot each LOD setting's pixel error against its frame time. Return the headline."""
    axes = figure.subplots()
    for lod, colour, label, form, offset in (
        ("error", _BLUE, 'LOD "error", by LOD_ERROR', "{lod_error:g}", (-6, -11)),
        ("distance", _ORANGE, 'LOD "distance", by SCALE_DISTANCE', "{scale_distance:g} m", (6, 5)),
        ("off", _GREEN, 'LOD "off"', "off", (6, 5)),
    ):
        if not (points := [row for row in rows if row["lod"] == lod]):
            continue
        times, errors = _column(points, "frame_ms_mean"), _column(points, "error_px_p99_9")
        axes.plot(times, errors, "o-", color=colour, lw=1.6, label=label, clip_on=False)
        for point, place in zip(points, zip(times, errors, strict=True), strict=True):
            side = "left" if offset[0] > 0 else "right"
            axes.annotate(
                form.format(**point), place, offset, textcoords="offset points", color=colour, ha=side, size=9
            )
    worst = max(*_column(rows, "error_px_p99_9"), 1.0)
    axes.set_yscale("symlog", linthresh=0.5, linscale=0.3)  # full resolution has no error at all
    ticks = [0, *(2.0**power for power in range(-1, 16) if 2.0**power < 1.5 * worst)]
    axes.minorticks_off()
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.set(xlabel="mean frame time, ms", ylabel="pixel error, 99.9th percentile", ylim=(0, 1.5 * worst))
    axes.set_xlim(0, 1.08 * max(_column(rows, "frame_ms_mean")))
    axes.legend(ncols=3, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    return "Measured pixel error against frame time: lower and further left is better"


def _peak(figure: Figure, result: Result, rows: list[Result]) -> str:
    """Plot throughput against the polygons in a frame. Return the headline."""
    axes = figure.subplots()
    loads, rates = _column(rows, "triangles_mean"), _column(rows, "triangles_per_second")
    peak = result["peak"]["triangles_mean"], result["triangles_per_second"]
    axes.plot(loads, rates, "o-", color=_BLUE, lw=1.6)
    axes.plot(*peak, "o", color=_ORANGE, ms=11, zorder=3)
    for row, place in zip(rows, zip(loads, rates, strict=True), strict=True):
        axes.annotate(f"{row['fps']:,.1f} fps", place, (2, 9), textcoords="offset points", ha="right", size=9)
    axes.set(xscale="log", xlabel="polygons in a frame", ylabel="polygons a second", ylim=(0, 1.15 * peak[1]))
    axes.set_xlim(min(loads) / 1.6, max(loads) * 1.6)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_minor_formatter(NullFormatter())
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(EngFormatter(sep=""))
    at_least = "" if result["ending"] == "levelled" else "at least "
    return f"Peak throughput: {at_least}{peak[1] / 1e6:,.2f} million polygons a second"
