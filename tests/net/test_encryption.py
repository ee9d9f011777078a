"""What someone between a player and a server can see and do."""

import json
import ssl
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from websockets.sync.client import connect

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Pose
from terrain_demo.net.messages import VERSION
from terrain_demo.net.password import PASSWORD_VARIABLE
from terrain_demo.net.tls import client_context, new_identity
from tests.net.relay import Relay

PASSWORD = "a-long-enough-password"


@pytest.fixture
def relay(stack):
    return lambda server, **options: stack.enter_context(closing(Relay(server, **options)))


@pytest.mark.parametrize(("password", "decrypts"), [(PASSWORD, False), ("", False), ("", True)])
def test_a_passive_relay_sees_no_name_chat_pose_or_edit(serve, player, relay, password, decrypts):
    """The relay that decrypts a flight with no password shows that these words would be found."""
    between = relay(serve(**{PASSWORD_VARIABLE: password}), decrypts=decrypts)
    ann = player("Annabelle").join(between, password)
    ann.pose = Pose((123456.5, 0.0, 500.0))
    ann.until(lambda: True)
    ann.type("say meet at the castle; crater 654321 1 9 1")
    ann.hears("Annabelle: meet at the castle")
    ann.until(lambda: ann.edits)
    ann.type("crater 1 1 9 1")  # by the time that this is confirmed, the pose has come back too
    ann.until(lambda: len(ann.edits) == 2)
    words = [b"Annabelle", b"castle", b"123456.5", b"654321", b"websocket"]
    assert [word in between.seen["down"] for word in words] == [decrypts] * len(words)
    assert (b"websocket" in between.seen["up"]) == decrypts


def test_a_relay_with_its_own_certificate_gets_neither_side_to_join(serve, player, relay):
    server, ann = serve(**{PASSWORD_VARIABLE: PASSWORD}), player()
    between = relay(server, decrypts=True)
    ann.type(f"connect {between.address} {PASSWORD}")
    assert "decrypting the traffic" in ann.hears("Cannot join")
    server.says("is being intercepted")
    assert "has joined" not in server.output and b'"v=' not in between.seen["down"]
    ann.join(server, PASSWORD)


def test_a_relay_cannot_talk_a_player_out_of_the_password(serve, player, relay):
    server, ann = serve(**{PASSWORD_VARIABLE: PASSWORD}), player()
    between = relay(server, decrypts=True)
    greeting, lie = (
        b'\x29{"type":"Greeting","needs_password":true}',
        b'\x2a{"type":"Greeting","needs_password":false}',
    )
    between.alter["down"] = lambda data: data.replace(greeting, lie)
    ann.type(f"connect {between.address} {PASSWORD}")
    assert "the server has no password" in ann.hears("Cannot join")


def test_a_proof_without_channel_binding_is_refused(serve, raw):
    server = serve(**{PASSWORD_VARIABLE: PASSWORD})
    for header in ("n,,", "y,,", "p=tls-unique,,"):
        peer = raw(server.address)
        peer.send("Hello", version=VERSION)
        peer.send("Proof", text=f"{header}n=player,r=nonce")
        assert peer.next("Proof", "Goodbye")["type"] == "Goodbye"


@pytest.mark.parametrize("way", ["up", "down"])
@pytest.mark.parametrize(
    "alter", [lambda data: data[:-1] + bytes([data[-1] ^ 1]), lambda data: data * 2], ids=["flip", "replay"]
)
def test_altered_bytes_end_the_connection(serve, player, relay, way, alter):
    server = serve()
    between = relay(server)
    ann = player().join(between)
    between.alter[way] = alter
    ann.hears("the connection was lost")
    server.says("Ann was cut off")


def test_a_client_without_tls_is_told_to_upgrade_and_cannot_join(listener, world):
    with connect(f"ws://{listener.address}", proxy=None) as client:
        assert "Upgrade terrain-demo" in json.loads(client.recv(30))["reason"]
        assert list(client) == []


def test_tls_before_1_3_is_refused(listener):
    older = client_context()
    older.minimum_version = older.maximum_version = ssl.TLSVersion.TLSv1_2
    with pytest.raises(OSError):
        connect(f"wss://{listener.address}", ssl=older, proxy=None)


def test_the_key_is_new_each_time_and_never_readable_on_disk(tmp_path, monkeypatch):
    written, load = [], ssl.SSLContext.load_cert_chain

    def copy_and_load(context, file, **options):
        written.append(Path(file).read_bytes())
        load(context, file, **options)

    monkeypatch.setattr(ssl.SSLContext, "load_cert_chain", copy_and_load)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert new_identity().certificate_hash != new_identity().certificate_hash
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(TypeError, match="encrypted"):
        load_pem_private_key(written[0], None)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with pytest.raises(UserError, match="temporary folder"):
        new_identity()
