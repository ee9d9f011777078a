"""Jobs on threads of their own, for work that would hold up a frame."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, TypeVar

Argument = TypeVar("Argument")
Result = TypeVar("Result")


def in_background(job: Callable[..., Result], *arguments: object) -> Future[Result]:
    thread = ThreadPoolExecutor(1, thread_name_prefix="background")
    future = thread.submit(job, *arguments)
    thread.shutdown(wait=False)
    return future


class Latest(Generic[Argument, Result]):
    """Keeps a slow function's result up to date on a thread. It skips arguments while it is busy."""

    def __init__(self, function: Callable[[Argument], Result], first: Result) -> None:
        self._function, self.result, self.has_result = function, first, False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="latest")
        self._job: Future[Result] | None = None
        self._started: Argument | None = None

    def update(self, argument: Argument) -> bool:
        """Take in a finished result, and start on this argument. Return whether `result` is for it."""
        if self._job and self._job.done():
            job, self._job = self._job, None
            self._started = None if job.exception() else self._started
            self.result, self.has_result = job.result(), True
        if self._job is None and argument != self._started:
            self._started, self._job = argument, self._thread.submit(self._function, argument)
        return self._job is None

    def wait(self, timeout: float | None = None) -> None:
        if self._job:
            wait([self._job], timeout)

    def close(self, waits: bool = True) -> None:
        self._thread.shutdown(waits)
