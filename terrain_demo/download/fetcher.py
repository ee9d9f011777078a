"""Fetches replies a few at a time, keeps each whole one on disk, and reports hosts and progress."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, wait
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from terrain_demo.base.disk_cache import DiskCache
from terrain_demo.base.errors import say
from terrain_demo.base.progress import progress_bar
from terrain_demo.download.request import MAX_AT_ONCE, Damaged, Request
from terrain_demo.download.services import ServiceError, Services

if TYPE_CHECKING:
    from terrain_demo.download.client import Client

Value = TypeVar("Value")

_POLL_SECONDS = 0.1
_HEADROOM = 50 * 2**20  # bytes


class Fetcher:
    """One download's way to the network. Use it from one thread; any other may read `status` or `cancel`."""

    def __init__(self, services: Services, tell: Callable[[str], None] = say) -> None:
        """`tell` is given each sentence that the user should see."""
        self.services, self.tell = services, tell
        self.status = ""  # such as "elevation, 12 of 85"
        self.received = 0  # bytes
        # Half of the room is for replies, and half for the files that `store.py` makes of them.
        self._cache = DiskCache("downloads", services.cache_mb * 2**20 // 2, None, _HEADROOM)
        self._client: Client | None = None
        self._hosts: set[str] = set()
        self._lock, self._is_cancelled = threading.Lock(), False

    def get(self, request: Request[Value], what: str) -> Value | None:
        """Return one parsed reply, or None if the server has no such thing."""
        return self.get_all([request], what)[0]

    def get_all(self, requests: Sequence[Request[Value]], what: str) -> list[Value | None]:
        """Return parsed replies in order. The first failure ends them all, with a ServiceError."""
        jobs = [Future[Value | None]() for _ in requests]
        queue, stop, before = deque(zip(requests, jobs, strict=True)), threading.Event(), self.received
        for _ in range(min(MAX_AT_ONCE, len(queue))):
            # Daemons, so that a server that has stalled cannot keep the program from ending.
            threading.Thread(target=self._work, args=(queue, stop), name="download", daemon=True).start()
        try:
            with progress_bar(f"downloading {what}", len(jobs), "parts") as bar:
                while True:
                    done, pending = wait(jobs, _POLL_SECONDS, FIRST_EXCEPTION)
                    self.check()
                    for job in done:
                        job.result()
                    if not pending:
                        return [job.result() for job in jobs]
                    self.status = f"{what}, {len(done)} of {len(jobs)}"
                    if self.received > before:
                        bar.set_postfix_str(f"{self.received / 1e6:.1f} MB", refresh=False)
                        bar.update(len(done) - bar.n)
        finally:
            stop.set()

    def has(self, request: Request[Any]) -> bool:
        """Return whether a reply is on disk."""
        return (self._cache.folder / self._key(request)).exists()

    def note_missing(self, requests: Iterable[Request[Any]]) -> None:
        """Remember that a server lacks these. Call it only once that server has shown that it works."""
        for request in requests:
            if not self.has(request):
                self._cache.write(self._key(request), [])

    def forget(self, requests: Iterable[Request[Any]]) -> None:
        """Drop replies that were whole, but have turned out to be of no use."""
        for request in requests:
            self._cache.remove(self._key(request))

    def cancel(self) -> None:
        """Make the download's thread raise CancelledError within a moment."""
        self._is_cancelled = True

    def check(self) -> None:
        """Raise CancelledError if the download has been cancelled."""
        if self._is_cancelled:
            raise CancelledError

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _work(self, queue: deque[tuple[Request[Value], Future[Value | None]]], stop: threading.Event) -> None:
        with suppress(IndexError):  # the queue is empty
            while not stop.is_set():
                request, job = queue.popleft()
                try:
                    job.set_result(self._cached_or_asked(request, stop))
                except Exception as error:
                    job.set_exception(error)
                    return

    def _cached_or_asked(self, request: Request[Value], stop: threading.Event) -> Value | None:
        key = self._key(request)
        if (kept := self._cache.read(key)) is not None:
            with suppress(Damaged):
                return request.parse(kept[0].tobytes()) if kept else None
        if (reply := self._connected().get(request, stop)) is None:
            return None
        data, value = reply
        self._cache.write(key, [np.frombuffer(data, np.uint8)])
        return value

    def _connected(self) -> "Client":
        with self._lock:
            if self._client is None:
                from terrain_demo.download.client import Client  # slow to import, and a kept place needs none

                self._client = Client(self._announce, self._count)
            return self._client

    def _announce(self, host: str) -> None:
        with self._lock:
            if host not in self._hosts:
                self._hosts.add(host)
                self.tell(f"Asking {host}.")

    def _count(self, size: int) -> None:
        with self._lock:
            self.received += size
        if self.received > (limit := self.services.limit_mb) * 1e6:
            raise ServiceError(f"the download has passed DOWNLOAD_LIMIT_MB, which is {limit:,}")

    def _key(self, request: Request[Any]) -> str:
        return self._cache.key(request.url, request.span)
