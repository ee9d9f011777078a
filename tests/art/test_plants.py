"""The shipped impostor atlas keeps to the layout that the renderer relies on."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PLANTS = Path(__file__).resolve().parents[2] / "data" / "textures" / "LOD1" / "plants"
ELEVATIONS = (0, 10, 20, 30, 42, 55, 70, 85)
SPECIES = 6
BUSH = 5
CELL = 192
MARGIN = 4
PIXELS_PER_UNIT = CELL / 1.1


def load_cells(name, size):
    """Indexed by elevation, species, y, x and channel."""
    with Image.open(PLANTS / name) as image:
        assert image.size == (SPECIES * size, len(ELEVATIONS) * size)
        return np.asarray(image).reshape(len(ELEVATIONS), size, SPECIES, size, -1).swapaxes(1, 2)


@pytest.fixture(scope="module")
def cells():
    return load_cells("trees.png", CELL)


def foot_y(elevation):
    return CELL / 2 + 0.5 * np.cos(np.radians(elevation)) * PIXELS_PER_UNIT


def test_margins_are_clear(cells):
    alpha = cells[..., 3].copy()
    alpha[..., MARGIN:-MARGIN, MARGIN:-MARGIN] = 0
    assert not alpha.any()


@pytest.mark.parametrize("species", range(SPECIES))
def test_plant_is_one_unit_tall(cells, species):
    rows = np.flatnonzero(cells[0, species, ..., 3].any(axis=1))
    assert rows[-1] == pytest.approx(foot_y(0), abs=2)

    assert (foot_y(0) - rows[0]) / PIXELS_PER_UNIT == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("row", range(len(ELEVATIONS)))
def test_feet_are_covered(cells, row):
    assert cells[row, :, int(foot_y(ELEVATIONS[row])) - 1, CELL // 2, 3].min() > 127


@pytest.mark.parametrize("row", [0, 1])
def test_trunks_end_at_the_foot(cells, row):
    assert not cells[row, :BUSH, int(foot_y(ELEVATIONS[row])) + 4 :, :, 3].any()


def test_crowns_keep_their_area_under_an_alpha_test_in_a_16_pixel_mip(cells):
    mip = cells[..., 3].reshape(-1, SPECIES, 16, CELL // 16, 16, CELL // 16).mean(axis=(3, 5)) / 255
    assert ((mip > 0.5).sum(axis=(2, 3)) > 0.75 * mip.sum(axis=(2, 3))).all()


def test_transparent_pixels_are_not_dark(cells):
    for cell in cells.reshape(-1, CELL * CELL, 4):
        assert cell[cell[:, 3] == 0, 1].mean() > 0.75 * cell[cell[:, 3] == 255, 1].mean()


def test_normals_point_out_of_the_crown():
    normals = load_cells("trees_normal.jpg", CELL // 2) / 127.5 - 1
    assert (normals[:, :, :, CELL // 4 :, 0].mean(axis=(2, 3)) > 0.2).all()
    assert (normals[:, :, :, : CELL // 4, 0].mean(axis=(2, 3)) < -0.2).all()
    assert (
        normals[:, :, : CELL // 4, :, 1].mean(axis=(2, 3))
        > normals[:, :, CELL // 4 :, :, 1].mean(axis=(2, 3))
    ).all()
