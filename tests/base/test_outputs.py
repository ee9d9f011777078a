"""No output replaces a file that the program did not write, and a finished output is never thrown away."""

import errno
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from terrain_demo.base.errors import UserError
from terrain_demo.base.outputs import check_outputs, write_output
from terrain_demo.cli import main
from tests.support import lands
from tests.support.camera import BARE_OPTIONS

SMALL = f"--size 32x18 --path still.pth {BARE_OPTIONS}"
BENCH = f"bench hills.npy {SMALL} --headless --frames 2"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("hills.npy", lands.fractal((33, 33), 50))
    Path("still.pth").write_text(
        "keys: [{t: 0, at: [160, 0, 200], pitch: -40}, {t: 1, at: [160, 0, 200], pitch: -40}]"
    )


def write(name, data, overwrite=False):
    with write_output(Path(name), overwrite) as stream:
        stream.write(data)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (f"shot hills.npy {SMALL} -o a.png", "a.png"),
        (f"shot hills.npy {SMALL} -o a.jpg --depth a.npy", "a.npy"),
        (f"video hills.npy {SMALL} --frames 2 -o a.mp4", "a.mp4"),
        (f"video hills.npy {SMALL} --frames 2 -o a.webp", "a.webp"),
        ("export hills.npy -o a.tif", "a.tif"),
        ("export hills.npy -o a.r16", "a.r16"),
        ("export hills.npy -o a.png", "a.png.aux.xml"),
        ("tour hills.npy -o a.pth", "a.pth"),
        (f"{BENCH} --json a.json", "a.json"),
        (f"{BENCH} --csv a.csv", "a.csv"),
        (f"{BENCH} --chart a.svg", "a.svg"),
    ],
)
def test_only_our_own_output_is_replaced_unasked(command, name, capsys):
    (file := Path(name)).write_bytes(b"a user's")
    assert main(command.split()) == 2
    assert f"{name}: exists" in (said := capsys.readouterr().err) and "--overwrite" in said
    assert file.read_bytes() == b"a user's" and sorted(os.listdir()) == [name, "hills.npy", "still.pth"]  # noqa: PTH208
    assert main(["--overwrite", *command.split()]) == 0
    assert main(command.split()) == 0
    assert file.read_bytes() != b"a user's"


def test_an_output_that_was_edited_or_copied_is_the_users():
    write("a.bin", b"ours")
    Path("b.bin").write_bytes(b"ours")
    check_outputs([Path("a.bin")])
    times = Path("a.bin").stat()
    Path("a.bin").write_bytes(b"mine")
    os.utime("a.bin", ns=(times.st_atime_ns, times.st_mtime_ns))
    for name in ("a.bin", "b.bin"):
        with pytest.raises(UserError, match="--overwrite"):
            check_outputs([Path(name)])


def test_overwrite_never_replaces_an_input(capsys):
    assert main(["export", "hills.npy", "-o", "hills.npy", "--overwrite"]) == 2
    assert "already reads" in capsys.readouterr().err


def test_a_file_that_appears_meanwhile_stays_and_so_does_the_output():
    check_outputs([Path("film.mp4")])
    Path("film.mp4").write_bytes(b"theirs")
    with pytest.raises(UserError, match=r"The new one is .*film-2\.mp4"):
        write("film.mp4", b"hours of work")
    assert (Path("film.mp4").read_bytes(), Path("film-2.mp4").read_bytes()) == (b"theirs", b"hours of work")


def test_as_on_windows_an_old_output_that_is_open_does_not_cost_the_new_one(monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    write("film.mp4", b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(UserError, match=r"Access is denied. The new one is .*film-2\.mp4"):
        write("film.mp4", b"new")
    assert (Path("film.mp4").read_bytes(), Path("film-2.mp4").read_bytes()) == (b"old", b"new")


def test_as_on_windows_a_folder_that_only_looks_writable_is_refused_at_once(monkeypatch, capsys):
    def deny_new_files(path, flags, *more, **named):
        if flags & os.O_CREAT and "locked" in str(path):
            raise PermissionError(errno.EACCES, "Access is denied")
        return real_open(path, flags, *more, **named)

    Path("locked").mkdir()
    real_open = os.open
    monkeypatch.setattr(os, "open", deny_new_files)
    monkeypatch.setattr("tempfile.TemporaryFile", None)  # there, it would try 2**31 names
    assert main(["video", "hills.npy", "-o", "locked/a.mp4"]) == 2
    assert "a.mp4: cannot be written: Access is denied" in capsys.readouterr().err


@pytest.mark.parametrize("changed", ["world.yaml", "hut.obj", "hut.mtl", "wall.png"])
def test_frames_of_changed_scenery_do_not_join_a_film(changed, capsys):
    Path("world.yaml").write_text("map: {file: hills.npy}\nprops: [{model: hut.obj, at: [99, 99]}]\n")
    Path("hut.obj").write_text("mtllib hut.mtl\nusemtl a\nv 0 0 0\nv 9 0 0\nv 0 9 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    Path("hut.mtl").write_text("newmtl a\nKd 1 1 0.9\nmap_Kd wall.png\n")
    Image.new("RGB", (4, 4), "red").save("wall.png")
    film = f"video world.yaml {SMALL} --frames 3 -o frames --range"
    assert main(f"{film} 0".split()) == main(f"{film} 1".split()) == 0
    if changed == "wall.png":
        Image.new("RGB", (4, 4), "blue").save(changed)
    else:
        Path(changed).write_text(Path(changed).read_text().replace("9", "8"))
    assert main(f"{film} 2".split()) == 2
    assert "a film of another" in capsys.readouterr().err


def test_a_scaled_texture_made_by_hand_is_kept_and_named(capsys):
    for folder in ("LOD1", "LOD2"):
        Path(folder).mkdir()
        Image.new("RGB", (16, 16), "red").save(f"{folder}/a.jpg")
    by_hand = Path("LOD2/a.jpg").read_bytes()
    assert main(["textures", "."]) == 0
    assert "LOD2/a.jpg: is kept" in capsys.readouterr().err
    assert Path("LOD2/a.jpg").read_bytes() == by_hand and Image.open("LOD3/a.jpg").size == (4, 4)
    assert main(["textures", ".", "--overwrite"]) == 0
    assert Image.open("LOD2/a.jpg").size == (8, 8)
