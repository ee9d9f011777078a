"""Files that cannot be played are named, with the cause."""

import random
import struct
from contextlib import closing

import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.music.check import check_module
from terrain_demo.music.conductor import Conductor
from terrain_demo.music.module_file import BUILT_IN_MODULE
from terrain_demo.music.mood import Cue, Mood
from tests.support.user_files import with_wrong_bytes

pytestmark = pytest.mark.quick


def refusal(file):
    with pytest.raises(UserError) as caught:
        check_module(file)
    assert str(caught.value).startswith(f"{file}: ")
    return str(caught.value)


def test_a_whole_module_passes_whatever_its_name(any_module, tmp_path):
    (tmp_path / "MOD.song").write_bytes(any_module.read_bytes() + b"padding")
    check_module(tmp_path / "MOD.song")


def test_a_module_cut_in_its_header_is_refused_and_one_cut_in_its_samples_plays(any_module, tmp_path, capfd):
    data, copy = any_module.read_bytes(), tmp_path / "song"
    for size in (1, 30, 60):
        copy.write_bytes(data[:size])
        assert "cut short" in refusal(copy)
    copy.write_bytes(data[:-20])
    with closing(Conductor(copy, Mood(50, 50))) as conductor:
        assert conductor.play(48_000, Mood(50, 50), 1).any()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html>404 Not Found</html>" * 200, "not a tracker module"),
        (b"ID3" + np.random.default_rng(0).bytes(50_000), "not a tracker module"),
    ],
    ids=["empty", "web page", "mp3"],
)
def test_other_things_are_refused(tmp_path, content, cause):
    (tmp_path / "a.it").write_bytes(content)
    assert cause in refusal(tmp_path / "a.it")


def test_a_spoilt_module_is_played_or_refused_by_name(any_module, tmp_path, capfd):
    data, copy, dice, played = any_module.read_bytes(), tmp_path / "song", random.Random(1), 0
    for _ in range(25):
        copy.write_bytes(with_wrong_bytes(data, dice))
        try:
            with closing(Conductor(copy, Mood(50, 50))) as conductor:
                played += conductor.play(960, Mood(90, 9, 0), 1).shape == (960, 2)
        except UserError as error:
            assert str(error).startswith(f"{copy}: ")
    assert played and capfd.readouterr() == ("", "")


def test_a_header_that_promises_gigabytes_is_refused(tmp_path):
    header = b"IMPM".ljust(32, b"\0") + struct.pack("<4H152xI", 0, 0, 1, 0, 196)
    sample = struct.pack("<18xB27xBxI20xI", 0b1111, 1, 2**30, 276)
    (tmp_path / "a.it").write_bytes(header + sample + bytes(2**19))
    refusal(tmp_path / "a.it")


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(tmp_path):
    assert "no such file" in refusal(tmp_path / "a.it")
    assert "not a file" in refusal(tmp_path)
    with (tmp_path / "a.it").open("wb") as huge:
        huge.truncate(64_000_001)
    assert "over 64 MB" in refusal(tmp_path / "a.it")


def test_cues_that_can_do_nothing_are_pointed_out(two_tones, capsys):
    cues = [Cue((0, 0), 1, section) for section in ("Castle", "casle", 0, 9)]
    check_module(BUILT_IN_MODULE, cues)
    (line,) = capsys.readouterr().err.splitlines()
    assert "'casle'" in line and "flight, castle, mountains, canyon, farm" in line
    check_module(two_tones, cues)
    assert capsys.readouterr().err == f"terrain-demo: {two_tones}: has no order 9. Its last is 0.\n"
