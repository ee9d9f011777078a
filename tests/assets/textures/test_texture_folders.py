"""`terrain-demo textures`, on real files."""

import os
import shutil

import numpy as np
import pytest
from PIL import Image

from terrain_demo.assets.textures.folders import Source, build_folders
from terrain_demo.assets.textures.images import kind_of
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.base.folders import SHIPPED
from terrain_demo.cli import main

CHECKS = np.indices((64, 64)).sum(axis=0) % 2


@pytest.fixture
def put(tmp_path):
    def put(name, pixels):
        file = tmp_path / "LOD1" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        (pixels if isinstance(pixels, Image.Image) else Image.fromarray(np.uint8(pixels))).save(file)
        return file

    return put


def read(folder, level, name):
    with Image.open(folder / f"LOD{level}" / name) as image:
        return np.asarray(image).astype(int)


def contents(folder):
    return {
        file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()
    }


@pytest.mark.parametrize("command", ["textures", "-Generate_Texture_LOD"])
def test_mixed_formats_and_sizes_keep_their_names_and_folders(put, tmp_path, capsys, command):
    sizes = {
        "a.tga": (64, 32),
        "deep/é r/b.BMP": (100, 37),
        "c.jpg": (33, 600),
        "c.png": (3, 1),
        "d.png": (1, 1),
    }
    for name, size in sizes.items():
        put(name, Image.new("RGB", size, (200, 100, 30)))
    (tmp_path / "LOD1" / "._a.tga").write_text("what macOS leaves")
    before = contents(tmp_path / "LOD1")
    assert main([command, str(tmp_path / "LOD1")]) == 0
    assert "5 scaled" in capsys.readouterr().out
    for name, (width, height) in sizes.items():
        for level in range(2, 6):
            pixels = read(tmp_path, level, name)
            assert pixels.shape == (max(height >> level - 1, 1), max(width >> level - 1, 1), 3)
            assert np.abs(pixels - (200, 100, 30)).max() <= 2
    assert contents(tmp_path / "LOD1") == before


def test_colour_is_averaged_as_light_and_data_as_numbers(put, tmp_path):
    for name in ("wall.png", "wall_specular.png"):
        put(name, CHECKS * 255)
    put("deep.png", Image.fromarray(np.full((8, 8), 0x8000, np.uint16)))
    build_folders(tmp_path)
    assert (read(tmp_path, 3, "wall.png") == 188).all()
    assert (read(tmp_path, 3, "wall_specular.png") == 128).all()
    assert (read(tmp_path, 2, "deep.png") == 128).all()


def test_normals_have_unit_length_again(put, tmp_path):
    put("wall_normal.png", np.where(CHECKS[..., None], (230, 128, 204), (25, 128, 204)))
    build_folders(tmp_path)
    assert np.abs(read(tmp_path, 2, "wall_normal.png") - (128, 128, 255)).max() <= 1


@pytest.mark.parametrize(
    ("name", "kind"),
    [("a_n", "normal"), ("RockNormal", "normal"), ("rock_nor_gl_2k", "normal"),
     ("Bricks_2K_NormalGL", "normal"), ("a-Spec", "data"),
     ("grass", "colour"), ("green", "colour"), ("normal_wall", "colour")],
)  # fmt: skip
def test_a_name_tells_the_kind(tmp_path, name, kind):
    assert kind_of(tmp_path / f"{name}.png") == kind


@pytest.mark.parametrize("name", ["leaf.png", "leaf.tga", "leaf.bmp"])
def test_alpha_is_kept_with_no_dark_fringe(put, tmp_path, name):
    leaf = np.zeros((64, 64, 4), np.uint8)
    leaf[9:30, 13:40] = 90, 220, 60, 255
    file = put(name, leaf)
    if name.endswith("bmp"):  # as GIMP writes it, with a mask for alpha
        from terrain_demo.assets.textures.folders import _bitmap_with_alpha

        file.write_bytes(_bitmap_with_alpha(Image.fromarray(leaf)))
    build_folders(tmp_path)
    for level in range(2, 6):
        pixels = read(tmp_path, level, name)
        assert np.abs(pixels[..., :3] - (90, 220, 60)).max() <= 1
        assert pixels[..., 3].mean() == pytest.approx(leaf[..., 3].mean(), abs=0.5)


def test_only_what_changed_is_made_again(put, tmp_path):
    files = [put(f"{name}.png", CHECKS * 200) for name in "abcd"]
    build_folders(tmp_path)
    before = contents(tmp_path)
    os.utime(files[0], (1, 1))  # as a copy has it
    os.utime(put("b.png", CHECKS * 0), (5, 5))  # an older file, put back
    (tmp_path / "LOD4" / "c.png").write_bytes(b"")
    files[3].unlink()
    Image.new("L", (2, 2)).save(tmp_path / "LOD2" / "by hand.png")
    outcome = build_folders(tmp_path)
    assert (outcome.made, outcome.unchanged, outcome.removed) == (2, 1, 1)
    assert contents(tmp_path)[tmp_path / "LOD2" / "a.png"] == before[tmp_path / "LOD2" / "a.png"]
    assert not read(tmp_path, 5, "b.png").any()
    assert sorted(file.name for file in (tmp_path / "LOD2").iterdir()) == [
        "a.png",
        "b.png",
        "by hand.png",
        "c.png",
    ]


def test_a_bad_file_is_named_and_the_rest_are_made(put, tmp_path, capsys):
    whole = put("good.png", np.random.default_rng(1).integers(0, 255, (64, 64))).read_bytes()
    for name, data in {"cut.png": whole[:900], "empty.tga": b"", "text.jpg": b"hello" * 50}.items():
        (tmp_path / "LOD1" / name).write_bytes(data)
    put("huge.png", Image.new("1", (20_000, 1)))
    assert main(["textures", str(tmp_path)]) == 2
    errors = capsys.readouterr().err
    assert all(name in errors for name in ("cut.png", "empty.tga", "text.jpg", "huge.png: is over the limit"))
    assert [file.name for file in (tmp_path / "LOD5").iterdir()] == ["good.png"]


def test_a_link_back_to_the_sources_does_not_get_them_overwritten(put, tmp_path):
    put("a.png", CHECKS * 200)
    (tmp_path / "LOD2").symlink_to("LOD1")
    before = contents(tmp_path / "LOD1")
    assert build_folders(tmp_path).kept == [tmp_path / "LOD2" / "a.png"]
    assert "never altered" in str(build_folders(tmp_path, overwrite=True).failures[0])
    assert contents(tmp_path / "LOD1") == before


def test_a_folder_without_lod1(tmp_path, capsys):
    assert main(["textures", str(tmp_path)]) == 2
    assert "holds no LOD1" in capsys.readouterr().err


def test_the_shipped_folders_are_up_to_date_wherever_they_are_copied(tmp_path):
    shutil.copytree(SHIPPED / "data" / "textures", tmp_path / "t", copy_function=shutil.copyfile)
    outcome = build_folders(tmp_path / "t")
    assert (outcome.made, outcome.removed, outcome.failures) == (0, 0, [])


def test_loading_needs_no_folders_and_never_takes_a_stale_one(put, tmp_path):
    def coarsest():
        return Texture("a", "colour", Source(tmp_path, file.relative_to(tmp_path / "LOD1"))).load(5)

    top_is_red = np.zeros((64, 128, 3))
    top_is_red[:32, :, 0] = 255
    file = put("a.png", top_is_red)
    without = coarsest()
    assert [mip.shape for mip in without] == [(1, 4, 8, 4), (1, 2, 4, 4), (1, 1, 2, 4), (1, 1, 1, 4)]
    assert without[0][0, :, 0, 0].tolist() == [0, 0, 255, 255]
    build_folders(tmp_path)
    assert all(map(np.array_equal, coarsest(), without))
    put("a.png", top_is_red * 0)
    assert not coarsest()[0][..., 0].any()
