"""The models that come with the program."""

import subprocess
import sys

import numpy as np
import pytest

from terrain_demo.assets.materials import read_materials
from terrain_demo.assets.models.model import read_model
from terrain_demo.base.folders import SHIPPED
from tests.support.models import area_vectors


def test_reading_a_model_does_not_import_trimesh():
    """Only `art` needs it, so users may not have it."""
    farm = str(SHIPPED / "data/models/farm.glb")
    read = f"terrain_demo.assets.models.model.read_model(pathlib.Path({farm!r}))"
    check = (
        f"import pathlib, sys, terrain_demo.assets.models.model; {read}; sys.exit('trimesh' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(("name", "budget"), [("castle", 14_000), ("farm", 6_000)])
def test_shipped_models_keep_their_budget_and_have_their_textures(name, budget):
    parts = read_model(SHIPPED / "data" / "models" / f"{name}.glb")
    assert budget / 2 < sum(len(part.triangles) for part in parts) <= budget
    for part in parts:
        assert [file.is_file() for file in read_materials()[part.material].files] == [True] * 3
        assert part.texture is None
        assert part.material == "lit_window" or (np.ptp(part.uv) > 1 and np.ptp(part.colours) > 0.2)
        assert ((area_vectors(part) * part.normals[part.triangles[:, 0]]).sum(axis=1) > 0).all()
