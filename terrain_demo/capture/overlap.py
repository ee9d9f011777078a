"""Working on one frame while the next is drawn."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")

_WAITING = 3  # frames that may queue up, so that one slow frame does not leave the encoder idle


def consume(work: Callable[[Item], object], items: Iterable[Item], threads: int = 1) -> int:
    """Call `work` for each item on other threads, and return their number. One thread keeps their order.

    An error in the work is raised here. Items that were taken are finished even if taking the next one fails.
    """
    pending: deque[Future[object]] = deque()
    count = 0
    with ThreadPoolExecutor(threads, "film") as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            count += 1
            while pending and (pending[0].done() or len(pending) > threads + _WAITING):
                pending.popleft().result()
        for each in pending:
            each.result()
    return count
