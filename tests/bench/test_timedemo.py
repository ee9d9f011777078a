"""How frames are timed. Where times matter, the clock is one that only the test moves."""

import itertools
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.bench import timedemo
from terrain_demo.bench.console_timedemo import ConsoleTimedemo, read_request
from terrain_demo.bench.limits import forced_rate, limits, pinned_rate
from terrain_demo.bench.results import figures, figures_of_runs
from terrain_demo.bench.timedemo import Sample, Timedemo
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.path_file import read_path
from tests.support import lands
from tests.support.camera import BARE

SMALL = {"screen_width": 96, "screen_heigth": 54}
DIVE = FlightPath("dive", [Key(0, (200, 200, 900), 45, -20), Key(1, (2200, 2200, 500), 80, -30)], loop=False)


def samples(milliseconds, cpu=0.0, submit=0.0):
    return [Sample(0, each / 1000, cpu / 1000, 0, 1, 1, 0, submit / 1000) for each in milliseconds]


def demo_of(shot, times, **options):
    return Timedemo(shot.engine, Flight(DIVE, shot.engine.land), times, **options)


def played(demo, present=lambda: None):
    while not demo.is_done:
        demo.step((96, 54), present)
    return demo.samples


def test_average_fps_is_frames_over_time():
    assert figures(samples([1, 4] * 50))["fps"] == pytest.approx(400)


def test_lows_by_rank_and_as_the_mean_of_the_worst():
    result = figures(samples(np.random.default_rng(0).permutation([10] * 990 + [20] * 9 + [100])))
    names = ("fps", "fps_low_1_rank", "fps_low_1_mean", "fps_low_0_1_rank", "fps_low_0_1_mean")
    assert [result[name] for name in names] == pytest.approx([98.23, 50, 35.71, 10, 10], abs=0.005)
    assert figures(samples([5, 8]))["fps_low_0_1_rank"] == pytest.approx(125)


def test_runs_are_averaged_by_their_times_and_not_by_their_rates():
    result = figures_of_runs([samples([1] * 10), samples([4] * 10)])
    assert [result[name] for name in ("frames", "seconds", "fps")] == pytest.approx([10, 0.025, 400])
    assert result["fps_stdev"] == pytest.approx(750 / 2**0.5)


def test_pauses_and_caches_do_not_change_what_is_drawn(camera, world_of):
    world, rng = world_of("seed: 3"), np.random.default_rng(0)

    def frames(shot, pause):
        drawn = played(demo_of(shot, [0, 0.05, 0.1]), pause)
        return [(each.path_seconds, each.pose, each.triangles, each.draw_calls) for each in drawn]

    shot = camera(world, **BARE, **SMALL, view_distance=2500, lod_error=0.2, quality="low", draw_props=False)
    cold = frames(shot, lambda: None)
    assert len({triangles for _, _, triangles, _ in cold}) == 3
    assert frames(shot, lambda: time.sleep(rng.uniform(0, 0.02))) == cold
    shot.engine.change_world(world)  # now only the disk's cache is warm
    assert frames(shot, lambda: time.sleep(rng.uniform(0, 0.02))) == cold


@pytest.mark.parametrize("overlaps", [False, True])
def test_a_timed_frame_is_the_whole_settled_picture(camera, overlaps):
    timed, plain = (camera(lands.hills(), **SMALL, shadows=False) for _ in "ab")
    demo = demo_of(timed, [0.0, 0.9], warm_up=False)
    demo.overlaps = overlaps
    last = played(demo)[-1]
    plain.engine.draw_settled(last.pose, (96, 54), 0.9)
    assert np.array_equal(timed.engine.picture(), plain.engine.picture())
    assert 0 < last.cpu_seconds < last.submit_seconds <= last.seconds


class Machine:
    """A clock, and a GPU that works through its queue while that clock runs. Times are in milliseconds."""

    def __init__(self, monkeypatch, frame, submit=0.0, gpu=0.0):
        self.now = self.idle_at = 0.0
        self.monkeypatch = monkeypatch
        monkeypatch.setattr(time, "perf_counter", lambda: self.now / 1000)
        monkeypatch.setattr(timedemo, "Fences", lambda renderer: self)
        monkeypatch.setattr(frame.renderer, "finish", lambda: self.wait(self.place()))
        self.charge(frame.renderer, "draw", submit, gpu)

    def charge(self, owner, name, cpu, gpu=0.0):
        real = getattr(owner, name)

        def slow(*arguments):
            self.now += cpu
            self.idle_at = max(self.idle_at, self.now) + gpu
            return real(*arguments)

        self.monkeypatch.setattr(owner, name, slow)

    def place(self):
        return self.idle_at

    def wait(self, fence):
        self.now = max(self.now, fence)


@pytest.mark.parametrize(
    ("overlaps", "submit", "gpu", "expected"), [(True, 2, 5, 5), (True, 5, 2, 5), (False, 2, 5, 7)]
)
def test_a_frame_takes_its_slower_stage_or_both_and_loading_hides_none_of_it(
    camera, monkeypatch, overlaps, submit, gpu, expected
):
    shot = camera(lands.hills(), **BARE, **SMALL)
    machine = Machine(monkeypatch, shot.engine, submit, gpu)
    machine.charge(shot.engine.loaded.resources.pages, "bake", 300)  # loading, even in the timed frames
    demo = demo_of(shot, [0.0, 0.5, 0.9])
    demo.overlaps = overlaps
    while not demo.is_done:
        demo.step((96, 54))
        assert machine.idle_at <= machine.now
    assert [1000 * each.seconds for each in demo.samples] == pytest.approx([expected] * 3)
    assert sum(each.seconds + each.loading_seconds for each in demo.samples) == pytest.approx(
        machine.now / 1000
    )


def test_no_tile_is_being_made_while_a_frame_is_timed(camera, monkeypatch):
    shot, busy, seen = camera(lands.flat(), **BARE, **SMALL), threading.Event(), []
    demo, draw = demo_of(shot, [0.0], warm_up=False), shot.engine.draw_settled

    def straggle():
        busy.set()
        time.sleep(0.3)
        busy.clear()
        raise LookupError

    def leaving_work(*arguments, **more):
        monkeypatch.setattr(
            shot.engine, "draw_settled", lambda *rest, **_: seen.append(busy.is_set()) or draw(*rest)
        )
        report = draw(*arguments, **more)
        shot.engine.loaded.scene.workers.replace_queue({"straggler": straggle})
        busy.wait()
        return report

    monkeypatch.setattr(shot.engine, "draw_settled", leaving_work)
    with pytest.raises(LookupError):
        played(demo)
    assert seen == [False]


def test_frame_times_at_a_refresh_rate_are_a_cap_and_others_are_not():
    rng = np.random.default_rng(0)
    assert pinned_rate([*rng.normal(1 / 59.94, 1e-4, 90), *[2 / 60] * 10]) == 60
    assert pinned_rate(rng.normal(1 / 144, 5e-5, 100)) == 144
    assert pinned_rate(rng.normal(1 / 60, 2e-3, 100)) is None
    assert pinned_rate([1 / 41] * 100) is None
    assert pinned_rate([1 / 60] * 3) is None


@pytest.mark.parametrize(
    ("swaps", "frame_seconds", "rate"),
    [([1000 / 75], 0.031, 75), ([5, 28], 1 / 60, 60), ([0.2], 1 / 60, None)],
    ids=["frames slower than the cap", "an uneven swap chain", "60 fps by chance"],
)
def test_a_cap_holds_back_empty_frames_too(camera, monkeypatch, swaps, frame_seconds, rate):
    frame = camera(lands.flat(), **BARE, **SMALL).engine
    machine, waits = Machine(monkeypatch, frame), itertools.cycle(swaps)
    found = forced_rate(frame.renderer, lambda: machine.wait(machine.now + next(waits)), [frame_seconds] * 50)
    assert found == rate


@pytest.mark.parametrize(
    ("renderer", "cpu", "submit", "cap", "expected"),
    [
        ("NVIDIA GeForce RTX 3060", 1, 2, None, []),
        ("NVIDIA GeForce RTX 3060", 7, 10, None, ["cpu"]),
        ("NVIDIA GeForce RTX 3060", 5, 6, None, []),  # the GPU was still the slower stage
        ("NVIDIA GeForce RTX 3060", 1, 10, 100, ["cap"]),  # the wait was in the driver
        ("D3D12 (Microsoft Basic Render Driver)", 1, 2, None, ["software"]),
    ],
)
def test_it_says_what_set_the_pace(renderer, cpu, submit, cap, expected):
    assert list(limits(samples([10] * 9, cpu, submit), renderer, cap)) == expected


@pytest.fixture
def live(camera, tmp_path):
    """Starts the console's timedemo on a path that digs. Returns it, its camera, and each vsync set."""
    (tmp_path / "dig.pth").write_text(
        "keys: [{t: 0, at: [0, 0, 400], pitch: -30}, {t: 2, at: [90, 0, 400], pitch: -30}]\n"
        "events: [{t: 0.5, crater: [300, 300, 60, 20]}]"
    )
    shot, vsync = camera(lands.flat(), **BARE, **SMALL), []
    path = read_path(tmp_path / "dig.pth")
    return (
        ConsoleTimedemo(shot.engine, shot.settings, path, 3, (64, 40), lambda: None, vsync.append),
        shot,
        vsync,
    )


def test_the_consoles_timedemo_takes_a_frame_a_tick_and_leaves_all_as_it_was(live):
    demo, shot, vsync = live
    assert [demo.step(), demo.step(), vsync] == [None, None, [False]]
    assert shot.engine.land.edits and demo.progress == "timedemo, frame 2 of 3"
    summary = demo.step()
    assert "3 frames in" in summary and "64x40 in a window" in summary
    assert (vsync, shot.engine.land.edits, shot.settings.max_fps) == ([False, True], (), 240)


def test_the_consoles_timedemo_can_be_cancelled(live):
    demo, shot, vsync = live
    demo.step(), demo.step(), demo.cancel()
    assert (vsync, shot.engine.land.edits) == ([False, True], ())


def test_a_change_stops_the_consoles_timedemo_and_is_kept(live):
    demo, shot, vsync = live
    demo.step(), demo.step()
    dug = shot.engine.land.edits[0]._replace(x=10.0)
    shot.engine.world.history.add([dug])
    with pytest.raises(UserError, match="was stopped"):
        demo.step()
    assert (vsync, shot.engine.land.edits) == ([False, True], (dug,))


def test_the_consoles_arguments(built_in):
    def request(*words):
        path, frames = read_request(words, built_in, DIVE, Path())
        return path.name, frames

    assert request() == ("dive", 600)
    assert request("50") == ("dive", 50)
    assert request("canyon") == ("Canyon.pth", 600)
    assert request("canyon", "7") == ("Canyon.pth", 7)
    for words in (["0"], ["-5"], ["2.5"], ["canyon", "many"]):
        with pytest.raises(UserError, match="FRAMES must be"):
            request(*words)
