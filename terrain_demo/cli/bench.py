"""The timedemo's commands."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from terrain_demo.app.screen import NoDisplay, Screen
from terrain_demo.base.errors import UserError, say
from terrain_demo.base.progress import progress_bar
from terrain_demo.bench import live, results
from terrain_demo.bench.comparison import comparison, read_result
from terrain_demo.bench.peak import PEAK_FRAMES, Peak
from terrain_demo.bench.results import Result
from terrain_demo.bench.sweep import GROUND_ONLY, SWEEP_FRAMES, Sweep
from terrain_demo.bench.timedemo import DEFAULT_FRAMES, Present
from terrain_demo.bench.trials import Runs, Trial
from terrain_demo.camera.choice import chosen_path
from terrain_demo.camera.path import FlightPath, spread
from terrain_demo.cli import values
from terrain_demo.cli.lands import check_files, open_land, start
from terrain_demo.console.interpreter import Console
from terrain_demo.engine import Engine
from terrain_demo.quality import FIXED
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import World, open_world

_MAX_RUNS = 100
_CHARTS = (".png", ".svg", ".pdf")


def bench_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--headless", action="store_true", help="draw off screen")
    usual = (
        f"{DEFAULT_FRAMES}; {SWEEP_FRAMES} for each setting of --sweep, {PEAK_FRAMES} for each load of --peak"
    )
    add("--frames", type=values.frames, metavar="N", help=f"spread evenly over the path ({usual})")
    add("--json", type=Path, metavar="F", help="save the figures")
    add("--csv", type=Path, metavar="F", help="save a row for each frame, setting or load")
    add("--chart", type=Path, metavar="F.png", help=f"save a chart: {', '.join(_CHARTS)}")
    add("--seconds", type=values.seconds, metavar="N", help="how long --live flies; else the whole path")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--live", action="store_true", help="fly the path in real time, with nothing left out")
    add("--runs", type=_runs, metavar="N", help="repeat it, to give a spread")
    add("--sweep", action="store_true", help="pixel error against frame time, for LOD modes and tolerances")
    add("--peak", action="store_true", help="raise the polygon load until throughput stops growing")


def _runs(text: str) -> int:
    if not 1 <= int(text if text.isdecimal() else 0) <= _MAX_RUNS:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to {_MAX_RUNS}")
    return int(text)


def bench(arguments: Namespace, console: Console) -> None:
    if arguments.chart and arguments.chart.suffix.lower() not in _CHARTS:
        raise UserError(f"{arguments.chart}: a chart's name must end in one of {', '.join(_CHARTS)}.")
    if arguments.live:
        _bench_live(arguments, console)
        return
    if arguments.seconds is not None:
        raise UserError("--seconds is for --live. The timedemo takes --frames.")
    world = open_land(arguments, console)
    settings = replace(console.settings, **GROUND_ONLY) if arguments.sweep else console.settings
    path, frames = chosen_path(world, settings), arguments.frames
    check_files(arguments, world, arguments.json, arguments.csv, arguments.chart)

    def trial(engine: Engine, present: Present | None) -> Trial:
        if arguments.sweep:
            return Sweep(engine, settings, path, present, spread(path, frames or SWEEP_FRAMES))
        if arguments.peak:
            return Peak(engine, settings, path, present, frames or PEAK_FRAMES)
        times = spread(path, frames or DEFAULT_FRAMES)
        return Runs(engine, settings, path, present, times, arguments.runs or 1)

    result, rows = _run(trial, world, settings, None if arguments.headless else screen_if_any(settings))
    if arguments.json:
        results.write_json(result, arguments.json, arguments.overwrite)
    if arguments.csv:
        results.write_csv(rows, arguments.csv, arguments.overwrite)
    if arguments.chart:
        from terrain_demo.bench.charts import save_chart  # slow to import

        save_chart(result, rows, arguments.chart, arguments.overwrite)


def _bench_live(arguments: Namespace, console: Console) -> None:
    if arguments.frames or arguments.chart or arguments.seconds == 0:
        raise UserError("--live takes --seconds above 0, --json and --csv, but not --frames or --chart.")
    settings, world = console.settings, open_world(arguments.land, console.settings)
    check_files(arguments, world, arguments.json, arguments.csv)
    path, settings.auto_fly = chosen_path(world, settings), True
    screen = None if arguments.headless else screen_if_any(settings, settings.vsync)
    with closing(Engine(screen.context if screen else offscreen_context(), world, settings)) as engine:
        bench = live.LiveBench(engine, settings, path, arguments.seconds)
        if screen:
            from terrain_demo.app.flythrough import Flythrough  # it loads X11, which a server may lack

            flythrough = Flythrough(screen, engine, path, console)
            flythrough.frames.on_frame = bench.record
            flythrough.run(is_done=lambda: bench.is_done)
        else:
            start(console, world)
            bench.run_off_screen()
        if not bench.is_done:
            raise KeyboardInterrupt  # the window was closed, and part of a run measures nothing
        result = bench.result(screen.size if screen else None)
    print(live.summary(result))
    if arguments.json:
        results.write_json(result, arguments.json, arguments.overwrite)
    if arguments.csv:
        results.write_csv(bench.rows(), arguments.csv, arguments.overwrite)


def compare_options(parser: ArgumentParser) -> None:
    parser.add_argument("a", type=Path, metavar="A.json", help="from `bench --json`")
    parser.add_argument("b", type=Path, metavar="B.json", help="another, which is measured against it")


def compare(arguments: Namespace, console: Console) -> None:
    a, b = arguments.a, arguments.b
    print(comparison(read_result(a), read_result(b), (str(a), str(b))))


def screen_if_any(settings: Settings, vsync: bool = False) -> Screen | None:
    try:
        return Screen(settings.size, settings.fullscreen, vsync)
    except NoDisplay as error:
        say(f"{error} Drawing off screen.")
        return None


def timedemo(
    world: World,
    path: FlightPath,
    settings: Settings,
    screen: Screen | None,
    frames: int,
    span: float | None = None,
) -> None:
    times = spread(path, frames, span)
    _run(lambda engine, present: Runs(engine, settings, path, present, times), world, settings, screen)


def _run(
    make: Callable[[Engine, Present | None], Trial], world: World, settings: Settings, screen: Screen | None
) -> tuple[Result, list[Result]]:
    """Prints the summary, so that it is not lost with a file that cannot be written."""
    settings.vsync, settings.max_fps = False, 0
    if screen and settings.fullscreen:
        settings.screen_width, settings.screen_heigth = screen.size
    with closing(Engine(screen.context if screen else offscreen_context(), world, settings, FIXED)) as engine:
        trial = make(engine, (lambda: screen.show(engine)) if screen else None)
        say("loading the first view...")
        steps, is_done = (True for _ in trial.steps()), False
        with progress_bar("timing", trial.step_count or 0, "frames") as bar:

            def step() -> None:
                nonlocal is_done
                is_done = not next(steps, False)
                bar.update(not is_done)

            if screen:
                screen.run(step, lambda: is_done)
                if not is_done:
                    raise KeyboardInterrupt  # the window was closed, and part of a run measures nothing
            while not is_done:
                step()
        result = trial.result()
    print(trial.summary(result))
    return result, trial.rows()
