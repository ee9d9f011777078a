"""Whatever one peer sends, the server and an honest player go on."""

import socket
from contextlib import closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from terrain_demo.base.geometry import Pose
from terrain_demo.net import limits
from terrain_demo.net.messages import VERSION
from terrain_demo.terrain.edits import MAX_EDITS, Edit
from terrain_demo.world.shots import shot_from
from terrain_demo.world.world import World
from tests.net.peers import Player, ServerProcess
from tests.support.lands import flat
from tests.support.program import eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory, land):
    folder = tmp_path_factory.mktemp("server")
    with closing(ServerProcess(folder, land, "--edits=a.edits", PYTHONIOENCODING="ascii")) as server:
        yield server


@pytest.fixture(scope="module")
def honest(server, land):
    honest = Player(land, "Honest").join(server)
    yield honest
    honest.type("say still here")
    honest.hears("Honest: still here")
    honest.flight.close()


@pytest.fixture
def peer(server, honest, raw):
    peer = raw(server.address)
    assert peer.join(honest.world.fingerprint)["type"] == "Welcome"
    return peer


def test_a_different_land_or_version_is_refused_with_the_reason(server, player, raw):
    ann = player(height_scale=2.0)
    ann.type(f"crater 1 1 9 1; connect {server.address}")
    ann.hears("the server has a different land, hills.npy")
    assert len(ann.edits) == 1 and not ann.world.history.is_shared
    newer = raw(server.address)
    newer.send("Hello", version=VERSION + 1, something="new")
    assert f"has version {VERSION}" in newer.next("Goodbye")["reason"]


@pytest.mark.parametrize("origin", ["https://example.org", "null", "http://127.0.0.1"])
def test_a_web_page_cannot_join(server, raw, origin):
    with pytest.raises(InvalidStatus, match="403"):
        raw(server.address, origin=origin)


@pytest.mark.parametrize(
    "message",
    [
        "quit",
        b"\x80\x04N.",
        b'{"type": "Say", "text": "\xff"}',
        "[" * 2000,
        '{"a":' + "[" * 2000,
        '{"type": "Exec", "text": "quit"}',
        '{"type": "Edited", "kept": 0, "added": []}',
        '{"type": "Say", "text": "\\ud800"}',
        '{"type": "Say", "text": "a", "name": "server"}',
        f'{{"type": "Say", "text": "{"a" * 201}"}}',
        '{"type": "Fly", "sample": [0, NaN, 0, 0, 0, 0, 0]}',
        '{"type": "Fly", "sample": [0, 1e300, 0, 0, 0, 0, 0]}',
        '{"type": "Dig", "edit": ["save", 1, 1, 9, 1]}',
        '{"type": "Dig", "edit": ["crater", 1, 1, 0, 1]}',
        '{"type": "Dig", "edit": ["crater", 1e999, 1, 9, 1]}',
    ],
    ids=lambda message: repr(message)[:45],
)
def test_a_malformed_message_ends_its_connection(peer, message):
    peer.socket.send(message)
    assert peer.next("Goodbye")["reason"]


def test_an_oversize_message_ends_its_connection(peer):
    peer.socket.send('{"type": "Say", "text": "a"}' + " " * limits.MAX_PLAYER_MESSAGE)
    with pytest.raises(ConnectionClosed, match="1009"):
        peer.next("Said")


def test_a_flood_ends_its_connection(peer, honest):
    with suppress(ConnectionClosed):
        for _ in range(2 * int(limits.FROM_PLAYER.burst)):
            peer.send("Fly", sample=[0] * 7)
    honest.hears("was sent away: too many messages")


def test_chat_and_edits_that_come_too_fast_are_refused(peer):
    for _ in range(2 * limits.CHAT.burst):
        peer.send("Say", text="spam")
    while "chat was refused" not in peer.next("Notice")["text"]:
        pass
    for _ in range(2 * limits.EDITS.burst):
        peer.send("Dig", edit=["crater", 9000, 9000, 9, 1])
    refusal = peer.next("Refused")
    assert refusal["edit"] == ["crater", 9000, 9000, 9, 1] and "the limit is 10" in refusal["reason"]


@pytest.mark.parametrize("edit", ["crater 7 7 1001 1", "raise 7 7 9 -1001", "flatten 7 7 9 1300"])
def test_too_large_an_edit_is_refused(honest, edit):
    honest.console.log.clear()
    honest.type(edit)
    assert honest.hears("may have a radius of 1,000 m").endswith(f"({edit})")
    honest.until(lambda: not honest.world.history.unconfirmed)
    assert 7 not in [each.x for each in honest.edits]


@pytest.mark.parametrize("cell", [0.5, 30.0, 1852.37, 111_000.0])
def test_a_shot_is_within_the_limit_on_any_land(cell):
    world = World.of_map(flat(cell=(cell, cell / 2)))
    for height in (5, 44_900):
        shot = shot_from(Pose((8.0, 8.0, 100.0 + height), 0, -90), world.solids)
        limits.check_size(shot, world.land)


def test_names_and_chat_stay_text(server, honest, raw):
    peer = raw(server.address)
    peer.join(honest.world.fingerprint, '\x1b[2J\n"é\u202e')
    peer.send("Say", text="\x1b]0;x\x07\x9b\r\nserver: ; quit")
    assert honest.hears("; quit") == "\ufffd[2J 'é\ufffd: \ufffd]0;x\ufffd\ufffd  server: ; quit"
    server.says(r"\n\?\[2J '\?\?: \?]0;x\?\?  server: ; quit\n")
    raw(server.address).join(honest.world.fingerprint, "Server")
    honest.hears("Server-2 has joined")


def test_a_peer_that_stops_reading_holds_up_nobody_and_is_cut_off(listener, world, raw, player):
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(listener.address)
    raw(listener.address, sock=narrow, max_queue=1).join(world.fingerprint, "Deaf")
    ann = player().join(listener)
    for turn in range(28):
        edits = (Edit("flatten", -99_999_999.999, -99_999_999.999, 99_999.999, turn - 0.125),) * MAX_EDITS
        listener.soon(listener.room.confirm, edits)
        ann.until(lambda edits=edits: ann.edits == edits)
        if len(listener.room.players) == 1:
            break
    ann.hears("Deaf has stopped reading")


def test_a_full_server_says_so(listener, world, raw):
    peers = [raw(listener.address) for _ in range(limits.MAX_PLAYERS + 1)]
    answers = [each.join(world.fingerprint, "a" * 24) for each in peers]
    assert "is full" in answers.pop()["reason"]
    assert len({each.name for each in listener.room.players}) == limits.MAX_PLAYERS
    peers[0].socket.socket.shutdown(socket.SHUT_RDWR)
    eventually(lambda: any("was cut off" in line for line in list(listener.room.news)))
    assert raw(listener.address).join(world.fingerprint)["type"] == "Welcome"


def test_edits_stop_at_the_limit(serve, player, tmp_path):
    (tmp_path / "many.cfg").write_text("crater 9000 9000 9 1\n" * (MAX_EDITS - 1))
    ann = player().join(serve("--config", "many.cfg"))
    ann.type("crater 1 1 9 1; crater 2 2 9 1")
    ann.hears("10,000 edits, which is the limit")
    ann.until(lambda: len(ann.edits) == MAX_EDITS and ann.edits[-1].x == 1)
