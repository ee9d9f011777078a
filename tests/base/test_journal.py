import random
from contextlib import closing
from pathlib import Path

import pytest

from terrain_demo.base.folders import user_state
from terrain_demo.base.geometry import Pose
from terrain_demo.base.journal import Journal, replay
from terrain_demo.camera.recorder import Recorder
from terrain_demo.camera.unsaved_work import open_journal, recover, take_notices
from terrain_demo.terrain.edits import Edit
from tests.support.user_files import spoilt


def test_a_journal_cut_anywhere_replays_as_one_of_its_states(tmp_path):
    luck, lists, states = random.Random(1), {"a": [0]}, [{}]
    with closing(Journal(tmp_path / "j.journal", lambda: lists)) as journal:
        for _ in range(40):
            journal.sync()
            states.append(lists)
            assert replay(journal.file) == lists
            lists = {"a": [*lists["a"][: luck.randint(0, 9)], *luck.sample(range(99), luck.randint(1, 3))]}
    data, seen = journal.file.read_bytes(), set()
    for length in range(len(data)):
        journal.file.write_bytes(data[:length] + b"\0" * (length % 3))
        seen.add(states.index(replay(journal.file)))
    assert len(seen) > 35


def test_a_journal_grows_by_the_changes_alone(tmp_path):
    items = list(range(10_000))
    with closing(Journal(tmp_path / "j.journal", lambda: {"a": items.copy()})) as journal:
        journal.sync()
        size = journal.file.stat().st_size
        items.append(1)
    assert 0 < journal.file.stat().st_size - size < 30


def abandoned_recording():
    recorder = Recorder("mine.pth", Pose((0, 0, 100)), ())
    for step in range(90):
        pose = Pose((step**1.5, 0, 100), step)
        recorder.step(1 / 29, pose, (Edit("crater", 1, 2, 3, 4),) * (step > 30))
        if step % 40 == 0:
            recorder.mark(pose, None)
    (journal := open_journal(recorder.work)).close()
    return recorder, journal.file


def test_a_recovered_recording_is_the_one_that_stop_would_have_saved(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    recorder, _ = abandoned_recording()
    recorder.save(tmp_path / "mine.pth")
    (said,) = recover()
    assert take_notices() == [said] and recover() == take_notices() == []
    flown, marked = sorted(user_state().glob("mine-*.pth"), key=lambda file: file.name)
    assert f'play "{marked}"' in said and str(flown) in said
    assert marked.read_text() == (tmp_path / "mine.pth").read_text()
    assert flown.read_text() == (tmp_path / "mine-flown.pth").read_text()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from fitting a path to absurd numbers
def test_a_spoilt_journal_never_stops_the_program(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    _, file = abandoned_recording()
    sound, luck = file.read_bytes(), random.Random(2)
    for data in [b'["samples", 0, [1]]', b'["edits", 0, [["x"]]]', *(spoilt(sound, luck) for _ in range(60))]:
        Path(file).write_bytes(data)
        recover()
        assert not file.exists()
