"""Plays a music module in a separate process, `speaker.py`.

A thread would starve whenever a long call holds the GIL, and a buffer long enough to cover that would make
the music slow to follow the flight. The process also keeps the audio drivers' messages off the terminal.
"""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from terrain_demo.base.errors import say
from terrain_demo.music.mood import Mood


class Sound:
    """A module being played. It is silent until the first `follow`, and reports a failure once, in a line."""

    def __init__(self, file: Path) -> None:
        read_end, write_end = os.pipe()
        if hasattr(os, "set_blocking"):  # Windows has it from Python 3.12
            os.set_blocking(write_end, False)
        self._pipe = os.fdopen(write_end, "wb", buffering=0)
        self._last_sent: tuple[object, ...] = ()
        threading.Thread(target=self._run_speaker, args=(file, read_end), name="sound", daemon=True).start()

    def follow(self, mood: Mood, volume: float) -> None:
        """Send the mood and the volume to the player process, without blocking."""
        # Whole metres are precise enough, and mean that most frames send nothing.
        request = round(float(mood.speed), 0), round(float(mood.clearance), 0), mood.section, float(volume)
        if request != self._last_sent and not self._pipe.closed:
            with suppress(OSError):  # the player has ended, and its reason has been shown
                if self._pipe.write(f"{json.dumps(request)}\n".encode()):  # a full pipe takes nothing
                    self._last_sent = request

    def close(self) -> None:
        self._pipe.close()  # the player exits when its stdin closes

    def _run_speaker(self, file: Path, read_end: int) -> None:
        with os.fdopen(read_end, "rb") as requests:
            # -P and our own sys.path stop it importing Python files from the current folder.
            done = subprocess.run(
                [sys.executable, "-P", "-m", "terrain_demo.app.speaker", file],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                stdin=requests,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        if not self._pipe.closed:
            message = done.stdout.decode(errors="replace")
            say(message or f"the music has stopped: its player ended with status {done.returncode}.")
