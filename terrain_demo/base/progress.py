"""Progress of a long job, on stderr."""

import sys
import threading
from typing import Any

from tqdm import tqdm


class _Bar(tqdm):  # type: ignore[type-arg]
    """A tqdm that starts no thread, and whose lock does not fix the start method of `multiprocessing`."""

    monitor_interval = 0


_Bar.set_lock(threading.RLock())


def progress_bar(doing: str, total: int, unit: str) -> "tqdm[Any]":
    """Return a progress bar for a `with` block. Quick jobs show nothing, and a log gets few lines."""
    pause = 0.2 if sys.stderr.isatty() else 5.0
    count = "{percentage:3.0f}% |{bar}| {n_fmt}/{total_fmt} {unit}, {remaining} left"
    return _Bar(
        desc=f"terrain-demo: {doing}",
        total=total,
        unit=unit,
        bar_format="{desc}: " + (count if total else "{n_fmt} {unit}"),
        delay=0.5,
        mininterval=pause,
        miniters=1,
    )
