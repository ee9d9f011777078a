"""Draws a film's frames. While the GPU draws one, the last is read back and the next one's tiles are made."""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Colours
from terrain_demo.camera.flight import Flight
from terrain_demo.settings import Settings

if TYPE_CHECKING:
    from terrain_demo.engine import Engine

# Runs a job where the engine's context is current. The job is given a function to call while it waits.
Runner = Callable[[Callable[[Callable[[], None]], Any]], Any]


def draw_frames(
    engine: "Engine",
    flight: Flight,
    settings: Settings,
    times: Sequence[float],
    size: tuple[int, int],
    antialias: int,
    run: Runner,
    pace: float = 1.0,
) -> Generator[Colours, None, None]:
    """Yield the frames at some seconds along a flight, as `ReadBack.collect` returns them.

    The world is drawn `antialias` times as wide and as high, and the GPU shrinks it under the text.
    `pace` is the flight's seconds to one of the film's.
    """
    read_back = engine.renderer.read_back

    def draw(seconds: float, following: float | None, while_waiting: Callable[[], None]) -> None:
        lod_error = settings.lod_error
        settings.lod_error *= antialias  # it counts the film's pixels, not the finer ones drawn
        try:
            pose = engine.follow(flight, seconds, pace)
            engine.draw_settled(pose, size, seconds, while_waiting=while_waiting, samples=antialias)
            if following is not None:
                engine.prefetch(flight.pose(following), size, following, antialias)
        finally:
            settings.lod_error = lod_error
        read_back.start(engine.renderer.compose())

    try:
        for number, (seconds, following) in enumerate(zip_longest(times, times[1:])):
            run(partial(draw, seconds, following))
            if number:
                yield run(lambda _: read_back.collect())
        yield run(lambda _: read_back.collect())
    finally:
        with suppress(UserError):  # a forked process has no thread to run it on, and has said so
            run(lambda _: read_back.clear())
