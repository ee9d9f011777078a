"""Setting the interpreter up for smooth frames, for as long as a flight lasts."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_SWITCH_SECONDS = 0.0005  # the longest that the frame thread waits for a worker to give up the GIL


@contextmanager
def smooth_process() -> Iterator[None]:
    """Keep the garbage collector off all that exists so far, since one pass over it takes several frames."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(interval)
