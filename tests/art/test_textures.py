"""The shipped textures tile, and their normal maps hold normals."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

TEXTURES = Path(__file__).resolve().parents[2] / "data" / "textures" / "LOD1"
GROUNDS = ["grass", "heath", "forest", "rock", "scree", "snow", "sand", "soil"]
MAPS = [f"ground/{name}{kind}.jpg" for name in GROUNDS for kind in ("", "_normal", "_specular")]
CLOSE = ["litter", "crag", "gravel", "drift"]
MAPS += [f"ground/{name}{kind}.jpg" for name in CLOSE for kind in ("", "_normal")]


def load(name):
    with Image.open(TEXTURES / name) as image:
        return np.atleast_3d(np.asarray(image, dtype=np.float32))


def has_seam(pixels):
    """Whether the step from the last row round to the first stands out from the steps inside."""
    steps = np.abs(pixels - np.roll(pixels, 1, axis=0)).mean(axis=(1, 2))
    # The edge is also a JPEG block boundary, so it is compared with the other ones.
    return steps[0] > 1.15 * steps[8::8].max()


@pytest.mark.parametrize("name", [*MAPS, "ground/detail_data.png", "sky/clouds_data.png"])
def test_map_tiles_without_a_seam(name):
    pixels = load(name)
    assert pixels.shape[:2] == (512, 512)
    assert not has_seam(pixels)
    assert not has_seam(pixels.swapaxes(0, 1))


@pytest.mark.parametrize("name", ["ground/rock.jpg", "ground/scree_normal.jpg", "sky/clouds_data.png"])
def test_a_cropped_map_is_seen_to_have_a_seam(name):
    assert has_seam(load(name)[:400])


@pytest.mark.parametrize("name", GROUNDS + CLOSE)
def test_normals_are_unit_length_and_face_out(name):
    normals = load(f"ground/{name}_normal.jpg") / 127.5 - 1
    assert np.abs(np.linalg.norm(normals, axis=-1) - 1).mean() < 0.04
    assert np.abs(normals[..., :2].mean(axis=(0, 1))).max() < 0.05
    assert normals[..., 2].mean() > 0.7
