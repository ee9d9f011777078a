"""Each view looks like its reference picture, and the tolerance is neither too tight nor too loose."""

import numpy as np
import pytest
from PIL import Image

from tests.reference.difference import compare, to_lab
from tests.reference.views import VIEWS, draw, read_picture, reference_file


def assert_looks_like_reference(name, picture, folder):
    """On failure, write the picture and a difference image into `folder`, and name them."""
    difference = compare(read_picture(reference_file(name)), picture)
    if difference.is_visible:
        new_file, difference_file = folder / f"{name}.png", folder / f"{name}-difference.png"
        Image.fromarray(picture).save(new_file)
        difference.image().save(difference_file)
        pytest.fail(
            f"{name} has changed: {difference}.\n"
            f"  reference   {reference_file(name)}\n"
            f"  new         {new_file}\n"
            f"  difference  {difference_file}\n"
            f"If the change is meant, run: python -m tests.reference {name}",
            pytrace=False,
        )


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.quick) if name == "quality_low" else name for name in VIEWS]
)
def test_a_view_looks_like_its_reference(name, tmp_path):
    assert_looks_like_reference(name, draw(name), tmp_path)


def test_every_picture_belongs_to_a_view():
    assert {file.stem for file in reference_file("any").parent.iterdir()} == set(VIEWS)


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("castle", "DRAW_PROPS=0"),
        ("castle", "SHADOWS=0"),
        ("castle", "FLARES=0"),  # by day this removes only the lamps, which are a few pixels wide
        ("map_with_sea", "TIME_OF_DAY=16.85"),  # a quarter of an hour later
        ("map_with_sea", "FOG=0"),
        ("map_with_sea", "DRAW_SKY=0"),
        ("map_with_sea", "DRAW_WATER=0"),
    ],
)
def test_a_missing_pass_or_a_shifted_sun_is_caught(name, setting):
    assert compare(read_picture(reference_file(name)), draw(name, f"--set {setting}")).is_visible


def test_slightly_different_meshes_and_light_are_forgiven():
    picture = draw("map_with_sea", "--set LOD_ERROR=1.9 --set TIME_OF_DAY=16.62 --set FOV=60.01")
    reference = read_picture(reference_file("map_with_sea"))
    assert (picture != reference).any(axis=2).mean() > 0.1
    assert not compare(reference, picture).is_visible


@pytest.mark.parametrize("name", VIEWS)
def test_rounding_and_stray_edge_pixels_are_forgiven(name):
    """Imitate another driver: channels are off by up to a level, and 1 pixel in 500 is its neighbour's."""
    reference, random = read_picture(reference_file(name)), np.random.RandomState(2)
    is_stray = random.random_sample((*reference.shape[:2], 1)) < 0.002
    picture = np.where(is_stray, np.roll(reference, 1, axis=1), reference)
    picture = np.clip(picture + random.randint(-1, 2, reference.shape), 0, 255).astype(np.uint8)
    assert not compare(reference, picture).is_visible


def test_a_failure_writes_and_names_the_new_picture_and_the_difference(tmp_path):
    picture = read_picture(reference_file("lake")).copy()
    picture[100:110, 50:60] = (255, 0, 0)
    with pytest.raises(pytest.fail.Exception) as failure:
        assert_looks_like_reference("lake", picture, tmp_path)
    new_file, difference_file = tmp_path / "lake.png", tmp_path / "lake-difference.png"
    assert str(new_file) in str(failure.value) and str(difference_file) in str(failure.value)
    assert np.array_equal(read_picture(new_file), picture)
    difference = read_picture(difference_file)
    assert difference[102:108, 52:58].min() == 255 and not difference[:90].any()


def test_colours_have_their_known_cielab_values():
    white_red_black = np.array([[[255, 255, 255], [255, 0, 0], [0, 0, 0]]], np.uint8)
    np.testing.assert_allclose(
        to_lab(white_red_black), [[[100, 0, 0], [53.2, 80.1, 67.2], [0, 0, 0]]], atol=0.1
    )
