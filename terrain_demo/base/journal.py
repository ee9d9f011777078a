"""An append-only log of named lists, which a thread keeps up to date on disk (a write-ahead log).

Each line is the JSON `[name, kept, items]`: the list of that name keeps its first `kept` items, and `items`
follow them. A line that a crash tore is skipped. A lock marks the log as in use, so another copy of the
program can tell a live log from an abandoned one.
"""

import json
import os
import threading
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from operator import itemgetter
from pathlib import Path
from typing import Any

from terrain_demo.base.atomic_write import exclusive, sync_folder

Lists = Mapping[str, Sequence[Any]]  # the items are numbers, text, or tuples of those
SYNC_SECONDS = 0.2


class Journal:
    """Mirrors whatever `read` returns into a file. While that is empty, there is no file.

    The thread calls `read`, so the frame thread does no work at all, and a long frame delays nothing.
    """

    def __init__(self, file: Path, read: Callable[[], Lists]) -> None:
        self.file, self._read = file, read
        self.failure: OSError | None = None  # of the last attempt to write
        self._written: Lists = {}
        self._file_lock: ExitStack | None = None
        self._is_closed, self._write_lock = threading.Event(), threading.Lock()
        threading.Thread(target=self._run, name="journal", daemon=True).start()

    def sync(self) -> None:
        """Bring the file up to date now, and wait until it would outlive a power cut."""
        with self._write_lock:
            try:
                self._write(lists) if (lists := self._read()) else self._delete()
                self.failure = None
            except OSError as error:
                self.failure = error

    def close(self) -> None:
        """Stop after a last `sync`. If that leaves a file, it counts as abandoned."""
        self._is_closed.set()
        self.sync()
        self._unlock()

    def _run(self) -> None:
        while not self._is_closed.wait(SYNC_SECONDS):
            self.sync()

    def _write(self, lists: Lists) -> None:
        """Append a line for each list that has changed, and sync the file to the disk."""
        changes = []
        for name, new in lists.items():
            kept = common_prefix(old := self._written.get(name, ()), new)
            if not kept == len(old) == len(new):
                changes.append(json.dumps([name, kept, new[kept:]]))
        if not changes:
            return
        if self._file_lock is None:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self._file_lock = ExitStack()
            self._file_lock.enter_context(exclusive(lock_of(self.file)))
        with self.file.open("a", encoding="ascii") as stream:
            stream.write("".join(f"\n{change}" for change in changes))  # a new line also ends a torn one
            stream.flush()
            os.fsync(stream.fileno())
        if not self._written:
            sync_folder(self.file.parent)
        self._written = lists

    def _delete(self) -> None:
        if self._file_lock:
            self.file.unlink(missing_ok=True)
            self._written = {}
            self._unlock()

    def _unlock(self) -> None:
        lock, self._file_lock = self._file_lock, None
        if lock:
            lock.close()


def lock_of(file: Path) -> Path:
    """Return the lock that is held while a journal is in use."""
    return file.with_suffix(".lock")


def replay(file: Path, on_loss: Callable[[], object] = lambda: None) -> Lists:
    """Return the lists as they stood at the journal's last whole line.

    If damage has taken items from the midst of a list, the rest are returned, and `on_loss` is called.
    """
    lists: dict[str, list[tuple[int, Any]]] = {}  # each item with its index
    for line in file.read_bytes().split(b"\n"):
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case [str(name), int(kept), list(items)] if kept >= 0:
                    numbered = lists.setdefault(name, [])
                    numbered[bisect_left(numbered, kept, key=itemgetter(0)) :] = enumerate(items, kept)
    if any(numbered and numbered[-1][0] >= len(numbered) for numbered in lists.values()):
        on_loss()
    return {name: [item for _, item in numbered] for name, numbered in lists.items()}


def common_prefix(first: Sequence[Any], second: Sequence[Any]) -> int:
    """Return how many items two sequences share before they differ."""
    shorter = min(len(first), len(second))
    if first[:shorter] == second[:shorter]:  # the usual case, and far quicker than the loop
        return shorter
    return next((index for index in range(shorter) if first[index] != second[index]), shorter)
