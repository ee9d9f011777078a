"""One job on a thread of its own, for work that would hold up a frame."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


def in_background(job: Callable[..., Result], *arguments: object) -> Future[Result]:
    thread = ThreadPoolExecutor(1, thread_name_prefix="background")
    future = thread.submit(job, *arguments)
    thread.shutdown(wait=False)
    return future
