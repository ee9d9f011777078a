"""The entry point of `terrain-demo` and of `python -m terrain_demo`."""

import gc
import io
import sys


def run() -> int:
    try:
        # Imported here, so that Ctrl-C during the slow imports is caught too.
        from terrain_demo.cli import main
    except KeyboardInterrupt:
        return 130

    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show is no reason to stop
        sys.stdout.reconfigure(errors="backslashreplace")
    status = main()
    gc.freeze()  # or Python would search all of Numba for cycles as it ends
    return status


if __name__ == "__main__":
    raise SystemExit(run())
