"""Detecting what limited a timedemo other than the GPU: software rendering, forced vsync or our CPU work."""

import time

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.bench.timedemo import Present, Sample
from terrain_demo.render.gl.context import is_software
from terrain_demo.render.renderer import Renderer

_REFRESH_RATES = np.array([30, 50, 60, 72, 75, 85, 90, 100, 120, 144, 165, 170, 175, 180, 240, 360])
_PINNED_WITHIN, _PINNED_SHARE, _MIN_FRAMES = 0.03, 0.75, 12
_EMPTY_FRAMES, _QUEUED_FRAMES = 24, 4  # the first few only fill the swap chain
# A frame is CPU-bound if submitting it takes this share of its time, and our own code takes this share.
_SUBMIT_SHARE, _OWN_SHARE = 0.85, 0.25


def pinned_rate(seconds: ArrayLike) -> int | None:
    """Return the common refresh rate in Hz that most of these frame times match, or None."""
    ratios = np.outer(_REFRESH_RATES, np.asarray(seconds))
    rate = np.abs(np.median(ratios, axis=1) - 1).argmin()
    is_pinned = np.mean(np.abs(ratios[rate] - 1) < _PINNED_WITHIN) >= _PINNED_SHARE
    return int(_REFRESH_RATES[rate]) if is_pinned and ratios.shape[1] >= _MIN_FRAMES else None


def forced_rate(renderer: Renderer, present: Present, frame_seconds: ArrayLike) -> int | None:
    """Return the rate in Hz at which the driver caps frames, or None.

    It presents empty frames, which tells a cap from frames that only happen to take that long.
    """
    shown = []
    for _ in range(_QUEUED_FRAMES + _EMPTY_FRAMES):
        present()
        renderer.finish()
        shown.append(time.perf_counter())
    empty = np.diff(shown[_QUEUED_FRAMES:])
    rate = pinned_rate(empty) or pinned_rate(frame_seconds)
    return rate if rate and rate * empty.mean() > _PINNED_SHARE else None


def limits(samples: list[Sample], renderer: str, cap: int | None) -> dict[str, str]:
    """Return a sentence for each limit that applied, by name. With none, the result measures the GPU."""
    frame, own, submit = np.median([(s.seconds, s.cpu_seconds, s.submit_seconds) for s in samples], axis=0)
    found = {}
    if is_software(renderer):
        found["software"] = "This is a software renderer: the result is of the processor, not of a GPU."
    if cap:
        found["cap"] = (
            f"The driver caps frames at {cap} Hz although vsync was lifted, so the result is of that cap. "
            "Turn off forced vsync in its control panel, or use --headless."
        )
    if submit >= _SUBMIT_SHARE * frame and own >= _OWN_SHARE * frame:
        found["cpu"] = (
            f"Our own CPU work, {own / frame:.0%} of a frame, sets the pace: the renderer could do more. "
            "A larger --size or a heavier load measures it better."
        )
    return found
