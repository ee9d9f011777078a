"""The music of a flight, played by a process of its own: `speaker.py`.

A thread would not do: it gets no turn while a long call holds Python's lock, and a buffer that outlasts such
calls is too long to answer the flight. The process also keeps the audio drivers' chatter off the terminal.
"""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from terrain_demo.errors import say
from terrain_demo.music.mood import Mood


class Sound:
    """Silent until the first `follow`. Whatever keeps it from playing is said once, in one line."""

    def __init__(self, file: Path) -> None:
        far_end, near_end = os.pipe()
        if hasattr(os, "set_blocking"):  # Windows has it from Python 3.12
            os.set_blocking(near_end, False)
        self._pipe = os.fdopen(near_end, "wb", buffering=0)
        self._told: tuple[object, ...] = ()
        threading.Thread(target=self._run_speaker, args=(file, far_end), name="sound", daemon=True).start()

    def follow(self, mood: Mood, volume: float) -> None:
        # Whole metres are fine enough, and spare most frames a message.
        wish = round(float(mood.speed), 0), round(float(mood.clearance), 0), mood.section, float(volume)
        if wish != self._told and not self._pipe.closed:
            with suppress(OSError):  # the speaker has gone, and has said why
                if self._pipe.write(f"{json.dumps(wish)}\n".encode()):  # a full pipe takes nothing
                    self._told = wish

    def close(self) -> None:
        self._pipe.close()  # which ends the speaker, as the end of this process does

    def _run_speaker(self, file: Path, far_end: int) -> None:
        with os.fdopen(far_end, "rb") as wishes:
            # It finds its modules where we found ours, and so never in a folder of someone else's maps.
            done = subprocess.run(
                [sys.executable, "-P", "-m", "terrain_demo.desktop.speaker", file],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                stdin=wishes,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        if not self._pipe.closed:
            trouble = done.stdout.decode(errors="replace")
            say(trouble or f"the music has stopped: its player ended with status {done.returncode}.")
