import errno
import os
from pathlib import Path

import numpy as np
import pytest

from terrain_demo.base import disk_cache
from terrain_demo.base.folders import user_cache
from terrain_demo.terrain import tile_cache
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.tile_cache import TileCache
from terrain_demo.terrain.tiles import TileOptions, generate

KEY, OPTIONS = TileKey(-1, -8, 7), TileOptions()


@pytest.fixture(autouse=True)
def made(tmp_path, monkeypatch):
    """The keys of the tiles that had to be made."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    keys = []
    monkeypatch.setattr(tile_cache, "generate", lambda *given: keys.append(given[2]) or generate(*given))
    return keys


def fetch(world, key=KEY, options=OPTIONS, max_bytes=10**8):
    tile, page = TileCache(world.land, world.fingerprint, options, max_bytes).tile(key)
    return [np.asarray(value).tobytes() for value in (*vars(tile).values(), *vars(page).values())]


def test_a_tile_is_made_once_and_comes_back_the_same(built_in, made):
    assert fetch(built_in) == fetch(built_in)
    assert made == [KEY]


def test_it_is_keyed_by_all_that_it_was_made_from(world_of, made, tmp_path, monkeypatch):
    text = "seed: 1\nregions: [{heightmap: a.npy, at: [0, 0]}]"
    np.save(tmp_path / "a.npy", np.zeros((2, 2)))
    fetch(world_of(text))
    fetch(world_of("# only a comment\n" + text))
    assert len(made) == 1
    fetch(world_of(text.replace("1", "2")))
    fetch(world_of(text, draw_water=False))
    fetch(world_of(text), options=TileOptions(with_plants=False))
    np.save(tmp_path / "a.npy", np.ones((2, 2)))
    fetch(world_of(text))
    monkeypatch.setattr(disk_cache, "_code_digest", lambda _: "a later release")
    fetch(world_of(text))
    assert len(made) == 6


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:5000] + b"\xff\x01" + data[5002:]]
)
def test_a_damaged_file_is_made_again(built_in, made, damage):
    first = fetch(built_in)
    (file,) = user_cache("tiles").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert fetch(built_in) == fetch(built_in) == first
    assert len(made) == 2


def test_a_folder_that_cannot_be_made_costs_time_only(built_in, made):
    user_cache("tiles").parent.write_text("a file is in the way")
    assert fetch(built_in) == fetch(built_in)
    assert len(made) == 2


@pytest.mark.parametrize("cause", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_costs_time_only(built_in, made, monkeypatch, cause):
    def refuse(*_):
        raise OSError(cause, os.strerror(cause))

    monkeypatch.setattr(Path, "replace", refuse)
    assert fetch(built_in) == fetch(built_in)
    assert (len(made), list(user_cache("tiles").iterdir())) == (2, [])


def test_it_stays_within_its_bound_and_keeps_what_was_used_last(built_in, made):
    for column in range(25):
        fetch(built_in, max_bytes=200_000)
        fetch(built_in, TileKey(-2, column, 0), max_bytes=200_000)
        assert sum(file.stat().st_size for file in user_cache("tiles").iterdir()) <= 200_000
    assert made.count(KEY) == 1
