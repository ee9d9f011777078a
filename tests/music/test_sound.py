"""Through pyglet's real output: OpenAL's wave driver records what a speaker would get."""

import ctypes
import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from terrain_demo.app.sound import Sound
from terrain_demo.music.module import RATE
from terrain_demo.music.module_file import BUILT_IN_MODULE
from terrain_demo.music.mood import Mood
from tests.support.modules import C4, PITCH, during, largest_step, levels
from tests.support.program import environment_with, eventually

FLIGHT = """
import sys
from pathlib import Path
from terrain_demo.app.sound import Sound
from terrain_demo.music.check import check_module
from terrain_demo.music.mood import Mood

check_module(Path(sys.argv[1]))
sound = Sound(Path(sys.argv[1]))
sound.follow(Mood(50, 50), 1.0)
input()
sound.follow(Mood(60, 50), 1.0)
print("landed")
"""


@pytest.fixture(autouse=True)
def heard(tmp_path, monkeypatch):
    """Stands in for the machine's sound card. Returns all that it has played so far."""
    tape = tmp_path / "tape.wav"
    (tmp_path / "alsoft.conf").write_text(
        f"[general]\nfrequency={RATE}\nchannels=stereo\nsample-type=int16\n[wave]\nfile={tape}\n"
    )
    monkeypatch.setenv("ALSOFT_CONF", str(tmp_path / "alsoft.conf"))
    monkeypatch.setenv("ALSOFT_DRIVERS", "wave")
    monkeypatch.setenv("PYGLET_AUDIO", "openal,silent")

    def read():
        data = tape.read_bytes().partition(b"data")[2][4:] if tape.exists() else b""
        return np.frombuffer(data[: len(data) // 4 * 4], "<i2").reshape(-1, 2) / 32768

    return read


def start_flight(folder, **environment):
    with (folder / "errors.txt").open("w") as errors:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", FLIGHT, BUILT_IN_MODULE],
            cwd=folder,
            env=environment_with(**environment),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        )


def test_it_plays_through_busy_frames_and_answers_within_half_a_second(two_tones, heard, capfd):
    keeping_the_lock = ctypes.PyDLL(None)  # as moderngl's calls do

    def fly(mood, volume):
        """Returns the second of the tape at which the flight changed."""
        now = len(heard()) / RATE
        sound.follow(mood, volume)
        for _ in range(5):
            keeping_the_lock.usleep(200_000)
        return now

    with closing(Sound(two_tones)) as sound:
        sound.follow(Mood(0, 900), 1.0)
        eventually(lambda: np.abs(heard()).max(initial=0) > 0.01)
        began, faster, muted = fly(Mood(0, 900), 1.0), fly(Mood(250, 900), 1.0), fly(Mood(250, 900), 0.0)
        eventually(lambda: len(heard()) > (muted + 0.7) * RATE)
    tape = heard()
    slow, answer, fast = (
        levels(during(tape, at, at + 0.05), PITCH[C4])[0] for at in (faster, faster + 0.45, muted)
    )
    assert fast > 2 * slow > 0.02
    assert answer > (slow + fast) / 2
    assert levels(during(tape, began + 0.1, muted), PITCH[C4], 0.02).min() > 0.8 * slow
    assert largest_step(during(tape, began, muted + 0.7)) < 0.001
    assert np.abs(during(tape, muted + 0.5, muted + 0.7)).max() < 0.001
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("lacking", ["libopenmpt", "sound device"])
def test_without_sound_the_flight_goes_on_and_one_line_says_why(tmp_path, lacking):
    (tmp_path / "libopenmpt.so.0").touch()  # found first, and no use
    changes = {"LD_LIBRARY_PATH": str(tmp_path)} if lacking == "libopenmpt" else {"ALSOFT_DRIVERS": "none"}
    with start_flight(tmp_path, **changes) as flight:
        eventually((tmp_path / "errors.txt").read_text)
        assert flight.communicate("\n", timeout=30)[0] == "landed\n"
    (line,) = (tmp_path / "errors.txt").read_text().splitlines()
    assert lacking in line and "apt-get install" in line
    assert flight.returncode == 0


@pytest.mark.parametrize("end", ["exits", "is killed"])
def test_the_music_ends_quietly_with_a_flight_that_never_closed_it(tmp_path, heard, end):
    (tmp_path / "numpy.py").write_text("raise SystemExit('a stray file in the folder was run')")
    with start_flight(tmp_path) as flight:
        eventually(lambda: np.abs(heard()).max(initial=0) > 0.01)
        flight.kill() if end == "is killed" else flight.communicate("\n", timeout=30)

    def has_stopped():
        before = len(heard())
        time.sleep(0.2)
        return len(heard()) == before

    eventually(has_stopped)
    assert (tmp_path / "errors.txt").read_text() == ""


def test_a_file_that_has_gone_is_named(capfd):
    with closing(Sound(Path("gone.it"))) as sound:
        sound.follow(Mood(0, 0), 1.0)
        assert "gone.it: there is no such file" in eventually(lambda: capfd.readouterr().err)


def test_a_speaker_that_does_not_listen_holds_up_no_frame(tmp_path, monkeypatch, capfd):
    os.mkfifo(gate := tmp_path / "gate")
    (deaf := tmp_path / "deaf").write_text(f"#!/bin/sh\nread line < {gate}\nexit 7\n")
    deaf.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(deaf))
    with closing(Sound(BUILT_IN_MODULE)) as sound:
        for speed in range(10_000):  # several times what a pipe holds
            sound.follow(Mood(speed, 0), 1.0)
        gate.write_text("\n")
        assert "ended with status 7" in eventually(lambda: capfd.readouterr().err)
        sound.follow(Mood(0, 0), 1.0)
