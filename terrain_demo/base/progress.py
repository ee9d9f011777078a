"""Progress of a long job, on stderr."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(doing: str, total: int, unit: str) -> "tqdm[Any]":
    """Return a progress bar for a `with` block. Quick jobs show nothing, and a log gets few lines."""
    pause = 0.2 if sys.stderr.isatty() else 5.0
    return tqdm(desc=f"terrain-demo: {doing}", total=total, unit=f" {unit}", delay=0.5, mininterval=pause)
