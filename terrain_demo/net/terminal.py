"""Lines typed at a server, or piped to it."""

import signal
import sys
from contextlib import suppress
from queue import Queue
from threading import Thread

from terrain_demo.base.text_file import TEXT_LIMIT, decode


def typed_lines() -> Queue[str]:
    """Return a queue that a thread fills with the lines of stdin. The end of input is not marked."""
    lines: Queue[str] = Queue(maxsize=1000)
    if sys.platform != "win32":
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or `serve &` would be stopped for reading
    if sys.stdin:
        Thread(target=_read, args=[lines], name="terminal", daemon=True).start()
    return lines


def _read(lines: Queue[str]) -> None:
    # Unbuffered, since Python cannot end while a thread holds a buffer's lock.
    with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream:
        while line := stream.readline(TEXT_LIMIT):
            lines.put(decode(line))
