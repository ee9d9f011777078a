import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.net.edit_store import open_edit_store
from terrain_demo.terrain.edits import Edit
from terrain_demo.world.edits_file import edits_text, read_edits
from tests.net.peers import ServerProcess

pytestmark = pytest.mark.quick

ONE, TWO = Edit("crater", 1, 1, 9, 1), Edit("raise", 2, 2, 9, 1)


def test_what_cannot_be_saved_is_not_confirmed(serve, player, tmp_path):
    (folder := tmp_path / "disk").mkdir()
    server = serve("--edits", folder / "a.edits", "--exec", "crater 1 1 9 1")
    ann = player().join(server)
    ann.until(lambda: ann.edits)
    shutil.rmtree(folder)
    server.type("undo")
    server.says("a.edits: cannot be written: No such file")
    ann.type("crater 5 5 9 1")
    ann.hears("the server cannot save it. (crater 5 5 9 1)")
    ann.until(lambda: not ann.world.history.unconfirmed)
    assert ann.edits == player("Bob").join(server).edits == (ONE,)
    folder.mkdir()
    ann.type("raise 2 2 9 1")
    ann.until(lambda: len(ann.edits) > 1)
    assert ann.edits == read_edits(folder / "a.edits").edits == (ONE, TWO)


def test_two_servers_do_not_share_a_file_even_by_a_link(serve, world, tmp_path):
    (tmp_path / "link.edits").symlink_to("a.edits")
    with open_edit_store(tmp_path / "a.edits", world):
        second = serve("--edits", "link.edits")
        assert second.status_at_end() == 2 and "another server is using it" in second.output


def test_a_cfg_that_is_read_unasked_changes_no_saved_edits(world, land, tmp_path):
    (file := tmp_path / "a.edits").write_text(edits_text((ONE,), "hills", world.fingerprint))
    (tmp_path / "terrain.cfg").write_text('alias a "crater 1 1 9 1"; alias b undo; alias c "load a.edits"')
    with closing(ServerProcess(tmp_path, land, "--edits", file)) as server:
        server.type("a; b; c; quit")
        assert server.status_at_end() == 0
    assert server.output.count("read unasked") == 3 and read_edits(file).edits == (ONE,)


@pytest.mark.parametrize(
    "text", ["Dear diary", "seed: 7", edits_text((ONE,), "alps.tif", "abc"), "edits: [crater: [1, 1, 9, 1]]"]
)
def test_another_file_is_never_replaced(world, tmp_path, text):
    file = tmp_path / "a.edits"
    with open_edit_store(file, world) as store:
        store.save((ONE,))
        file.write_text(text)
        with pytest.raises(UserError, match=r"a\.edits"):
            store.save((ONE, TWO))
    with pytest.raises(UserError, match=r"a\.edits"), open_edit_store(file, world):
        pass
    assert file.read_text() == text


def test_only_edits_that_would_be_lost_stop_a_save(world, tmp_path):
    (file := tmp_path / "a.edits").touch()
    with open_edit_store(file, world) as store:
        file.write_text(edits_text((ONE,), "hills", world.fingerprint))  # as the server's own `save` would
        store.save((ONE, TWO))
        file.write_text(edits_text((TWO,), "hills", world.fingerprint))
        with pytest.raises(UserError, match="other edits"):
            store.save((ONE, TWO, ONE))


def test_each_land_has_its_own_file(world):
    with (
        open_edit_store(None, world) as one,
        open_edit_store(None, replace(world, fingerprints=world.fingerprints.including("other"))) as other,
    ):
        one.save((ONE,)), other.save((TWO,))
    with open_edit_store(None, world) as again:
        assert again.edits == (ONE,)
