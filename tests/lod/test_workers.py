import threading
from contextlib import closing

import pytest

from terrain_demo.lod.workers import WORKERS, Workers

pytestmark = pytest.mark.quick


@pytest.fixture
def workers():
    with closing(Workers()) as made:
        yield made


def test_a_new_queue_drops_what_has_not_started_and_repeats_nothing_that_has(workers):
    all_busy, go = threading.Barrier(WORKERS + 1), threading.Event()

    def held():
        all_busy.wait()
        go.wait()
        return "held"

    jobs = dict.fromkeys(range(WORKERS), held)
    workers.replace_queue(jobs | {"old": lambda: "old"})
    all_busy.wait()
    workers.replace_queue(jobs | {"new": lambda: "new"})
    go.set()
    results = []
    while len(results) <= WORKERS:
        workers.wait(30)
        results += workers.results()
    workers.pause()
    assert sorted([*results, *workers.results()]) == ["held"] * WORKERS + ["new"]


def test_a_jobs_error_reaches_the_frame_thread_and_work_goes_on(workers):
    workers.replace_queue({"job": lambda: 1 / 0})
    workers.wait(30)
    with pytest.raises(ZeroDivisionError):
        list(workers.results())
    workers.replace_queue({"job": lambda: 7})
    workers.wait(30)
    assert list(workers.results()) == [7]
