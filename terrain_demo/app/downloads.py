"""Downloads that go on while the window flies: finding a place, and the layers that its land still lacks."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from terrain_demo.base.background import in_background
from terrain_demo.base.errors import UserError
from terrain_demo.console.interpreter import Console
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.order import Order
from terrain_demo.download.place import Place
from terrain_demo.download.services import Services
from terrain_demo.settings import Settings
from terrain_demo.world.downloaded import order_for
from terrain_demo.world.places import place_around
from terrain_demo.world.tracks.formats import is_track
from terrain_demo.world.world import BUILT_IN, World


class _Job(NamedTuple):
    """A download on its thread. One that is going to a new place has a function to call on arrival."""

    fetcher: Fetcher
    result: Future[Place | None]
    arrive: Callable[[Place], None] | None


class Downloads:
    """Runs one download at a time. It only fills the cache: whoever calls `follow` opens the land again."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._job: _Job | None = None
        self._tried: Order | None = None  # so that one that fails is not asked for again in every frame
        self._told: deque[str] = deque()
        self._layers: deque[None] = deque()  # an item for each that has arrived

    @property
    def status(self) -> str:
        """A line for the top of the picture, or "" when nothing is being downloaded."""
        if not self._job:
            return ""
        fetcher = self._job.fetcher
        return f"Downloading {fetcher.status or 'the land'}: {fetcher.received / 1e6:.1f} MB"

    def go_to(
        self, find: Callable[[Fetcher], Place], settings: Settings, arrive: Callable[[Place], None]
    ) -> None:
        """Find a place and fetch enough of it to show. A later `follow` then calls `arrive`."""

        def fetch(fetcher: Fetcher) -> Place:
            order_for(place := find(fetcher), settings).fetch(is_coarse_enough=True, fetcher=fetcher)
            return place

        self._start(Services.of(settings), fetch, arrive)
        self._tried = None

    def leave(self) -> None:
        """Stop, since another land has been opened. It gets a new try at whatever it lacks."""
        self.close()
        self._tried = None

    def has_work(self, world: World) -> bool:
        """Return whether a world lacks something that has not been asked for yet."""
        return bool(world.download and world.download.files.lacking and world.download.order != self._tried)

    def follow(self, world: World) -> bool:
        """Call before each frame. Return whether a layer has arrived for this world."""
        job = self._job
        is_done = job is not None and job.result.done()  # first, so that all that it told is in the queue
        while self._told:
            self._console.print(self._told.popleft())
        has_news = bool(self._layers)
        while self._layers:
            self._layers.popleft()
        if job and is_done:
            self._job = None
            try:
                if (place := job.result.result()) and job.arrive:
                    job.arrive(place)
                    return False
            except UserError as error:
                self._console.print(error, is_error=True)
        if not (self._job and self._job.arrive):
            self._sharpen(world)
        return has_news

    def close(self) -> None:
        """Stop the download. What has arrived stays on disk."""
        if self._job:
            self._job.fetcher.cancel()
        self._job = None

    def _sharpen(self, world: World) -> None:
        """Drop any download that is for another land, and start on what this one lacks."""
        download = world.download
        if (order := download.order if download else None) == self._tried:
            return
        self.close()
        self._tried = order
        if download and download.files.lacking:
            self._start(
                download.order.services, lambda fetcher: self._fetch_rest(download.order, fetcher), None
            )

    def _fetch_rest(self, order: Order, fetcher: Fetcher) -> None:
        for failure in order.steps(fetcher, is_coarse_first=True):
            if not failure:
                self._layers.append(None)

    def _start(
        self,
        services: Services,
        fetch: Callable[[Fetcher], Place | None],
        arrive: Callable[[Place], None] | None,
    ) -> None:
        self.close()
        fetcher = Fetcher(services, self._told.append)

        def run() -> Place | None:
            with closing(fetcher):
                return fetch(fetcher)

        self._job = _Job(fetcher, in_background(run), arrive)


def needs_own_land(file: Path, world: World) -> bool:
    """Return whether a file is a track, and the land is our own or a place that lacks its middle."""
    if not is_track(file):
        return False
    if not (isinstance(world.given, Place) and world.globe):
        return world.given == [BUILT_IN]
    place = place_around(file)
    middle = np.ravel(world.globe.to_map(np.array([place.latitude]), np.array([place.longitude])))
    return not ((world.bounds[0] <= middle) & (middle <= world.bounds[1])).all()
