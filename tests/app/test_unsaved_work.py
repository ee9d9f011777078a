"""Edits and recordings outlive any ending of a real window, and the next start says where they are."""

import re
import signal
import time
from contextlib import closing
from pathlib import Path

import pytest

from terrain_demo.base.journal import replay
from terrain_demo.camera.path_file import read_path
from terrain_demo.camera.unsaved_work import recover
from terrain_demo.world.edits_file import read_edits
from tests.support.program import Window, eventually, run, x_server

WORK = "--exec", "crater 600 600 50 9; record mine; raise 300 300 80 20; bind x quit"


def wait_for_journals(folder):
    def are_written():
        lists = [replay(file) for file in folder.glob("state/terrain-demo/journal/*.journal")]
        return sorted(len(each.get("edits", ())) + len(each.get("events", ())) for each in lists) == [2, 2]

    eventually(are_written)


def check_work(said, folder):
    edits = re.search(r'load "(.*)"', said)[1]
    recording = re.search(r'play "(.*)"', said)
    assert [edit.kind for edit in read_edits(Path(edits)).edits] == ["crater", "raise"]
    assert len(read_path(Path(recording[1]) if recording else folder / "mine.pth").events) == 2


@pytest.mark.parametrize("signals", [[signal.SIGKILL], [signal.SIGINT] * 2, [signal.SIGTERM], []], ids=str)
def test_the_next_window_names_the_work_once(start, folder, signals):
    window = start(*WORK)
    wait_for_journals(folder)
    for each in signals:
        window.process.send_signal(each)
        time.sleep(0.003)
    if not signals:
        window.xdotool("key", "x")
    window.process.wait(30)
    if signals in ([], [signal.SIGTERM]):
        check_work(window.output(), folder)
    said = run(folder, "hills.npy", "--exec", "quit", DISPLAY=window.display).stderr
    check_work(said, folder)
    assert "Unsaved edits are kept" in said and not recover()  # which is what the next start would say
    assert not list(folder.glob("state/terrain-demo/journal/*"))


def test_a_lost_display_loses_nothing(folder):
    with x_server("400x300") as server, closing(Window(folder, server.name, "hills.npy", *WORK)) as window:
        window.wait_until_flying()
        wait_for_journals(folder)
        server.terminate()
        window.process.wait(30)
    check_work(window.output() + run(folder, "info", "hills.npy").stderr, folder)


def test_a_running_windows_journal_is_left_alone_and_saving_removes_it(start, folder):
    window = start(*WORK)
    wait_for_journals(folder)
    assert run(folder, "info", "hills.npy").stderr == ""
    window.command("save; stop")
    eventually(lambda: not list(folder.glob("state/terrain-demo/journal/*")))


def test_a_recording_whose_name_was_taken_is_kept_elsewhere(start, folder):
    window = start(*WORK)
    (folder / "mine.pth").write_text("came meanwhile")
    window.xdotool("key", "x")
    assert window.process.wait(30) == 0 and (folder / "mine.pth").read_text() == "came meanwhile"
    check_work(window.output(), folder)


def test_a_journal_that_cannot_be_written_is_reported(start, folder):
    (folder / "state").write_text("not a folder")
    window = start(*WORK)
    eventually(lambda: "Your work cannot be kept" in window.output())
    window.xdotool("key", "x")
    window.process.wait(30)
    assert "- crater: [600, 600, 50, 9]" in window.output() and (folder / "mine.pth").exists()
