"""Making tiles away from the frame thread."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.tiles import PageSource, Tile

Maker = Callable[[TileKey, Edits], tuple[Tile, PageSource]]

_COUNT = min(6, max(2, (os.cpu_count() or 1) - 2))
_NICENESS = 4  # where cores are short, a steady frame comes before a finer tile
_maker: Maker  # in a worker process


class Workers:
    def __init__(self, make: Maker, in_processes: bool) -> None:
        """Threads share the land's memory, but also the interpreter's lock.

        Made land is thousands of small numpy calls, which two threads run no faster than one, and which
        would keep the frame waiting for that lock.
        """
        self._pool: Executor
        if in_processes:
            self._pool = ProcessPoolExecutor(_COUNT, multiprocessing.get_context("spawn"), _begin, (make,))
            self._make: Maker = _make
            for _ in range(_COUNT):  # so that they start up while the renderer does
                self._pool.submit(int)
        else:
            self._pool, self._make = ThreadPoolExecutor(2, thread_name_prefix="tiles"), make

    def start(self, key: TileKey, edits: Edits) -> Future[tuple[Tile, PageSource]]:
        with _explained():
            return self._pool.submit(self._make, key, edits)

    def result(self, job: Future[tuple[Tile, PageSource]]) -> tuple[Tile, PageSource]:
        with _explained():
            return job.result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise UserError("a process that makes tiles was ended. The system may be short of memory.") from error


def _begin(make: Maker) -> None:
    global _maker
    _maker = make
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then closes us
    if sys.platform != "win32":
        os.nice(_NICENESS)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _make(key: TileKey, edits: Edits) -> tuple[Tile, PageSource]:
    return _maker(key, edits)


def _end_with_parent() -> None:
    """Even one that was killed, and could tell us nothing."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
