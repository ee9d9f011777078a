"""An array, however it is held, gives the same land as a .npy of the same samples."""

import tempfile
from pathlib import Path

import numpy as np
import pytest

import terrain_demo as td
from terrain_demo.terrain.dem import cache
from tests.support import lands

pytestmark = pytest.mark.quick

WHOLE = np.rint(lands.fractal((33, 49), 120))


class Wrapped:
    """Like a DataFrame, a DataArray or a tensor."""

    def __array__(self, dtype=None, copy=None):
        return WHOLE


def read_only(heights):
    heights = heights.copy()
    heights.flags.writeable = False
    return heights


def mapped(heights):
    np.save("mapped.npy", heights)
    return np.load("mapped.npy", mmap_mode="r")


def samples(land):
    land.export("samples.npy")
    return np.load("samples.npy")


def from_file(heights, **settings):
    np.save("same.npy", heights)
    return td.Terrain("same.npy", **settings)


HOLDERS = {
    **{
        dtype: lambda a, dtype=dtype: a.astype(dtype)
        for dtype in ["u1", "i1", ">i2", "u2", "i4", "u8", "f2", ">f4", "f8", "g"]
    },
    "lists": lambda a: a.tolist(),
    "tuples": lambda a: tuple(map(tuple, a)),
    "list of rows": list,
    "generator": lambda a: (row for row in a),
    "objects": lambda a: a.astype(object),
    "fortran": np.asfortranarray,
    "strided": lambda a: a[::-1].repeat(2, axis=1)[::-1, ::2],
    "read only": read_only,
    "memmap": mapped,
    "nothing masked": np.ma.array,
    "__array__": lambda a: Wrapped(),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_any_holder_gives_the_same_land(holder):
    land = td.Terrain(HOLDERS[holder](WHOLE), cell_size=7)
    assert land.fingerprint == from_file(WHOLE, cell_size=7).fingerprint
    assert np.array_equal(samples(land), WHOLE)
    assert land.height(0, 32 * 7) == WHOLE[0, 0]  # the first row is north


def test_every_kind_of_hole_is_filled_as_in_a_file():
    is_hole = np.zeros(WHOLE.shape, bool)
    is_hole[10:14, 20:25] = True
    expected = from_file(np.where(is_hole, np.nan, WHOLE))
    masked = np.ma.array(np.where(is_hole, 255, WHOLE).astype(np.uint8), mask=is_hole)
    for heights in (
        masked,
        list(masked),
        masked.tolist(),  # which has None in the holes
        *(np.where(is_hole, mark, WHOLE.astype(float)) for mark in (np.nan, np.inf, -9999, 1e300)),
    ):
        land = td.Terrain(heights)
        assert (land.fingerprint, land.info["nodata_count"]) == (expected.fingerprint, 20)
    assert np.isfinite(land.height(220, 210))


def test_info_and_saved_edits_are_those_of_the_file(capsys):
    land, same = td.Terrain(WHOLE.astype("i2"), sea_level=30), from_file(WHOLE.astype("i2"), sea_level=30)
    assert land.info == same.info
    land.run("raise 200 100 80 20; save mine")
    same.run("load mine")
    assert not capsys.readouterr().err and np.array_equal(samples(land), samples(same))


def test_the_callers_array_is_not_changed_and_its_changes_do_not_reach_the_land():
    heights = WHOLE.astype(np.float32)
    heights[3, 4], heights[5, 6] = np.nan, -9999
    masked = np.ma.array(heights, mask=WHOLE > 110)
    before = heights.copy()
    land = td.Terrain(masked, height_scale=2)
    land.run("crater 100 100 50 9; undo")
    assert np.array_equal(heights, before, equal_nan=True) and np.array_equal(masked.mask, WHOLE > 110)
    assert heights.flags.writeable

    expected = samples(land)
    heights[:], masked.mask = 0, False
    land.set(cell_size=3)  # which reads the heights again
    assert np.array_equal(samples(land), expected)


def test_opening_an_array_writes_no_file(monkeypatch, folder):
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "absent"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    assert td.Terrain(WHOLE).height(0, 0) == WHOLE[-1, 0]
    assert not list(folder.iterdir())


def test_a_large_array_stays_in_memory_and_draws_as_its_file_does(monkeypatch, folder):
    monkeypatch.setattr(cache, "MAX_IN_MEMORY", 100**2)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    heights, view = lands.fractal((300, 520), 500), {"camera": (0, 0, 900, 60, -15), "size": (96, 54)}
    with td.Terrain(heights, quality="low") as land:
        picture = land.render(**view)
        assert not list(Path("cache").rglob("heights*"))
        with from_file(heights, quality="low") as same:
            assert list(Path("cache").rglob("heights*"))
            assert land.fingerprint == same.fingerprint and picture == same.render(**view)


@pytest.mark.parametrize(
    ("heights", "cause"),
    [
        (np.zeros(9), r"shape \(9,\)"),
        (np.zeros((1, 9, 9)), r"shape \(1, 9, 9\)"),
        (np.zeros((1, 9)), "at least 2 x 2"),
        (np.zeros((0, 0)), "at least 2 x 2"),
        (7, r"shape \(\)"),
        ({"a": 1}, r"shape \(\)"),
        ([], "list of files is empty"),
        ([[1, 2], [3]], "all of one length"),
        ([[1, 2], [3, {}]], "not rows of numbers"),
        ([["a", "b"], ["c", "d"]], "integers or floats"),
        (np.zeros((9, 9), complex), "complex128"),
        (np.zeros((9, 9), bool), "bool"),
        (np.full((9, 9), np.nan), "has no heights"),
        (np.ma.masked_all((9, 9)), "has no heights"),
        (np.broadcast_to(1.0, (10**6, 10**6)), "the limit is"),
        ("absent.tif", "absent.tif: there is no such file"),
        ("a\0b", "not a file's name"),
    ],
)
def test_what_cannot_be_heights_is_refused(heights, cause):
    with pytest.raises(td.UserError, match=cause):
        td.Terrain(heights)
