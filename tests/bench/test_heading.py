import pytest

from terrain_demo.bench.results import heading
from terrain_demo.settings import Settings

RUN = {"path": "a.pth", "land": "b", "size": [8, 8], "window": True, "renderer": "c", "driver": "3.3"}


@pytest.mark.parametrize(
    ("kind", "settings", "listed"),
    [
        ("live", Settings(), "the defaults"),
        ("live", Settings(max_fps=0), "MAX_FPS 0"),
        ("timedemo", Settings(vsync=False, max_fps=0), "the defaults"),
    ],
)
def test_a_summary_lists_only_the_settings_that_the_user_changed(kind, settings, listed):
    assert heading(RUN | {"kind": kind, "settings": settings.listing()})[-1] == f"settings: {listed}"
