import errno
import fcntl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.base.folders import SHIPPED

pytestmark = pytest.mark.quick

WRITER = """import pathlib, sys
from terrain_demo.base.atomic_write import atomic_write
with atomic_write(pathlib.Path(sys.argv[1])) as stream:
    stream.write(b"theirs")
    print(flush=True)
    sys.stdin.read()
"""


def half_way_through(file):
    command = [sys.executable, "-c", WRITER, file]
    writer = subprocess.Popen(command, cwd=SHIPPED, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    writer.stdout.readline()
    return writer


def test_a_killed_writers_draft_is_cleared_away_and_a_live_ones_is_left(tmp_path):
    file = tmp_path / "film.mp4"
    with half_way_through(file) as killed:
        killed.kill()
    assert len(list(tmp_path.glob(".*.part"))) == 1
    with half_way_through(file) as live:
        with atomic_write(file) as stream:
            stream.write(b"ours")
        assert file.read_bytes() == b"ours" and len(list(tmp_path.glob(".*.part"))) == 1
    assert live.returncode == 0 and file.read_bytes() == b"theirs" and list(tmp_path.iterdir()) == [file]


def test_many_writers_of_one_file_each_leave_it_whole(tmp_path):
    file = tmp_path / "tile"

    def write(number):
        with atomic_write(file) as stream:
            stream.write(bytes([number % 256]) * 20_000)
        data = file.read_bytes()
        assert data == data[:1] * 20_000 != b""

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(write, range(400)))
    assert list(tmp_path.iterdir()) == [file]


def test_a_disk_with_no_locks_is_written_all_the_same(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    with atomic_write(tmp_path / "a") as stream:
        stream.write(b"whole")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"whole"]
