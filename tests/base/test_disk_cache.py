import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from terrain_demo.base.disk_cache import DiskCache, Fingerprinted

pytestmark = pytest.mark.quick

SOURCE = Path(__file__).parent
calls = []


def filled(value, size=1000):
    calls.append(value)
    return [np.full(size, getattr(value, "value", value), np.uint8), np.empty((0, 3))]


def doubled(value):
    return filled(2 * value)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    calls.clear()


def used(cache):
    return sum(file.stat().st_size for file in cache.folder.iterdir())


def test_the_key_is_the_function_and_all_its_inputs():
    cache = DiskCache("test", 10**6, SOURCE)
    for _ in range(2):
        assert [each.shape for each in cache.call(filled, 1)] == [(1000,), (0, 3)]
        assert len(cache.call(filled, 1, 5)[0]) == 5
        assert cache.call(doubled, 1)[0][0] == 2
    assert calls == [1, 1, 2]


def test_bytes_are_deflated_and_come_back_as_they_were():
    def mixed():
        calls.append(0)
        return [np.arange(9, dtype=np.uint8).repeat(9000).reshape(3, -1), np.empty(0, np.uint8), np.ones(5)]

    cache = DiskCache("test", 10**6, SOURCE, deflates=True)
    for made, read in zip(cache.call(mixed), cache.call(mixed), strict=True):
        assert made.dtype == read.dtype and np.array_equal(made, read) and read.flags.writeable
    assert calls == [0] and used(cache) < 2000


def test_a_fingerprint_stands_for_its_value():
    cache = DiskCache("test", 10**6, SOURCE)
    given = [Fingerprinted(1, "a"), Fingerprinted(2, "a"), Fingerprinted(3, "b")]
    assert [cache.call(filled, each)[0][0] for each in given] == [1, 1, 3]


def test_an_entry_under_another_name_counts_as_damaged():
    cache = DiskCache("test", 10**6, SOURCE)
    cache.call(filled, 1), cache.call(filled, 2)
    shutil.copy(*cache.folder.iterdir())
    assert [cache.call(filled, value)[0][0] for value in (1, 2)] == [1, 2]


def test_the_least_recently_used_and_abandoned_drafts_go_and_other_files_stay():
    cache = DiskCache("test", 25 * 10**4, SOURCE)
    old, pinned, recent = map(cache.key, ["old", "pinned", "recent"])
    times = {pinned: 1, old: 2, recent: 3, f"{old}.1.part": 4, f"{old}.2.part": None, "notes": 1}
    for name in times:
        (cache.folder / name).mkdir(parents=True)
        (cache.folder / name / "data").write_bytes(bytes(10**5))
    cache.pin(pinned)
    for name, time in times.items():
        for each in (cache.folder / name / "data", cache.folder / name):
            os.utime(each, time and (time, time))
    assert 10**4 < cache.make_room(10**4) <= 5 * 10**4
    assert {each.name for each in cache.folder.iterdir()} == {pinned, recent, f"{old}.2.part", "notes"}


def test_several_programs_stay_within_the_limit_and_seldom_list_the_folder(monkeypatch):
    listings, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listings.append(path) or scandir(path))
    caches = [DiskCache("test", 500_000, SOURCE, headroom=100_000) for _ in range(3)]
    for number in range(900):
        caches[number % 3].call(filled, Fingerprinted(0, str(number)))
        assert number % 10 or used(caches[0]) <= 500_000
    assert used(caches[0]) > 390_000 and listings.count(caches[0].folder) < 900 / 15


def test_threads_get_right_results_while_entries_are_evicted_and_the_folder_is_deleted():
    cache = DiskCache("test", 10_000, SOURCE)

    def fetch(number):
        if number % 50 == 0:
            shutil.rmtree(cache.folder, ignore_errors=True)
        return cache.call(filled, number // 4 % 20)[0][-1]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fetch, range(300))) == [number // 4 % 20 for number in range(300)]
    assert 0 < len(list(cache.folder.iterdir())) < 15


def test_an_entry_over_the_limit_is_not_kept_and_evicts_nothing():
    cache = DiskCache("test", 2000, SOURCE)
    cache.call(filled, 1), cache.call(filled, 2, 5000), cache.call(filled, 1)
    assert calls == [1, 2] and used(cache) <= 2000
