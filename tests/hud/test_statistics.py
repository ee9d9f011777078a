import pytest

from terrain_demo.hud.canvas import BLUE, GREEN, RED
from terrain_demo.hud.panels import statistics_panel
from terrain_demo.hud.statistics import Statistics
from terrain_demo.settings import Settings

pytestmark = pytest.mark.quick


def test_the_rate_is_frames_over_their_total_time():
    statistics = Statistics(Settings())
    for seconds in [0.001, 0.004] * 50:
        statistics.record(seconds, 1000)
    assert statistics.recent.fps == pytest.approx(400)
    assert statistics.recent.triangles_a_second == pytest.approx(400_000)


def test_only_the_last_stats_frames_count():
    statistics = Statistics(Settings(stats_frames=3))
    for seconds in (5, 0.1, 0.1, 0.3):
        statistics.record(seconds, 1)
    assert statistics.recent.fps == pytest.approx(6)


def test_the_panel_shows_the_last_whole_lap_in_green():
    statistics = Statistics(Settings(stats_frames=1))
    statistics.start_lap()
    statistics.record(9, 1)
    statistics.start_lap()  # restarted part way
    statistics.record(0.01, 20_000)
    assert [text[-1] for text, ink in statistics_panel(statistics, 0, []).lines if ink == GREEN] == ["-", "-"]
    statistics.record(0.03, 60_000)
    statistics.end_lap()
    statistics.record(0.1, 7000)
    figures = [(text.split("\t")[1], ink) for text, ink in statistics_panel(statistics, 7000, []).lines]
    assert figures == [("70", BLUE), ("10.0", RED), ("7,000", RED), ("2,000", GREEN), ("50.0", GREEN)]
