"""Threads that work through a queue which the frame thread rewrites every frame.

A job that is no longer wanted is simply not in the next queue, so nothing needs to be cancelled.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import Generic, TypeVar

Result = TypeVar("Result")

WORKERS = min(6, max(2, (os.cpu_count() or 1) - 2))
_NICENESS = 4  # where cores are short, a steady frame comes before a finer tile


class Workers(Generic[Result]):
    """Runs named jobs in order. A name is not run again until its result has been taken."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[tuple[Hashable, Callable[[], Result]]] = deque()
        self._done: deque[tuple[Hashable, Result | BaseException]] = deque()
        self.started: set[Hashable] = set()  # the names of jobs that are running, or done and not yet taken
        self._is_closed = False
        self._threads = [
            threading.Thread(target=self._work, name="tiles", daemon=True) for _ in range(WORKERS)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def is_busy(self) -> bool:
        """Whether any job is queued, running, or done and not yet taken."""
        return bool(self._queue or self.started)

    def replace_queue(self, jobs: dict[Hashable, Callable[[], Result]]) -> None:
        """Drop the jobs that have not started, and queue these, the first to run first."""
        if jobs or self._queue:
            with self._changed:
                self._queue = deque(job for job in jobs.items() if job[0] not in self.started)
                if self._queue:  # or the workers would wake, and take the GIL, for nothing
                    self._changed.notify_all()

    def results(self) -> Iterator[Result]:
        """Take the results that are ready, one at a time. A job's error is raised here."""
        while self._done:
            name, result = self._done.popleft()
            self.started.discard(name)
            if isinstance(result, BaseException):
                raise result
            yield result

    def wait(self, timeout: float) -> None:
        """Wait until a result is ready, or there is no work."""
        with self._changed:
            self._changed.wait_for(lambda: self._done or not self.is_busy, timeout)

    def pause(self) -> None:
        """Drop the queue, and wait until no job is running."""
        with self._changed:
            self._queue.clear()
            self._changed.wait_for(lambda: len(self._done) == len(self.started))

    def close(self) -> None:
        """Drop all work, and wait for the threads to end."""
        with self._changed:
            self._queue.clear()
            self._is_closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()
        self._done.clear()

    def _work(self) -> None:
        if sys.platform == "linux":  # where each thread has a priority of its own
            with suppress(OSError):
                os.nice(_NICENESS)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue or self._is_closed)
                if self._is_closed:
                    return
                name, job = self._queue.popleft()
                self.started.add(name)
            try:
                result: Result | BaseException = job()
            except BaseException as error:
                result = error
            with self._changed:
                self._done.append((name, result))
                self._changed.notify_all()
