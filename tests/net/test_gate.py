"""Connections that never join use up nothing that players need."""

import resource
import select
import socket
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from terrain_demo.net import limits
from terrain_demo.net.address import Address
from terrain_demo.net.messages import VERSION
from terrain_demo.net.tls import client_context
from tests.support.program import eventually

UNFINISHED = [b"", b"\x16", b"\x16\x03\x01\x3f\xff\x01\x00\x3f\xfb", b"GET / HTTP/1.1\r\n"]


@pytest.fixture
def stall(stack):
    """Opens a connection, sends the start of a handshake, and leaves it at that."""

    def make(address, data=b"", source="127.0.0.1"):
        peer = stack.enter_context(socket.create_connection(Address.of(str(address)), 30, (source, 0)))
        peer.sendall(data)
        return peer

    return make


def is_closed(peer):
    poll = select.poll()
    poll.register(peer, select.POLLRDHUP)
    return bool(poll.poll(0))


def test_stalled_handshakes_are_bounded_and_keep_nobody_out(serve, player, stall):
    server = serve()
    ann = player().join(server)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (256, 256))  # as on macOS
    stalled = [stall(server.address, data) for data in UNFINISHED * 100]
    eventually(lambda: sum(not is_closed(peer) for peer in stalled) <= limits.MAX_JOINING, limits.TIMEOUT / 2)
    player("Bob").join(server)
    ann.hears("Bob has joined")
    server.type("quit")
    assert server.status_at_end() == 0
    assert all(line.startswith(("Listening", "Serving", "Edits", "*")) for line in server.output.splitlines())


def test_a_flood_from_one_address_does_not_evict_a_slow_player_from_another(listener, world, raw, stall):
    slow = raw(listener.address)
    flood = [stall(listener.address, source="127.0.0.2") for _ in range(limits.MAX_JOINING + 5)]
    eventually(lambda: is_closed(flood[5]), limits.TIMEOUT / 2)
    assert slow.join(world.fingerprint)["type"] == "Welcome"


def test_the_time_to_join_covers_every_stage_and_ends_with_joining(listener, world, raw, stall, monkeypatch):
    monkeypatch.setattr(limits, "TIMEOUT", 2.0)
    joined, greeted = raw(listener.address), raw(listener.address)
    joined.join(world.fingerprint)
    greeted.send("Hello", version=VERSION)
    stalled = [stall(listener.address, data) for data in UNFINISHED]
    with client_context().wrap_socket(stall(listener.address)) as encrypted:

        def drip():
            with suppress(OSError):
                stalled[2].send(b"\0")
            with suppress(OSError):
                encrypted.send(b"a")
            return all(map(is_closed, [*stalled, encrypted]))

        eventually(drip, 15)
    with pytest.raises(ConnectionClosed):
        greeted.next("Welcome")
    joined.send("Say", text="still here")
    assert joined.next("Said")["text"] == "still here"


def test_a_peer_that_sends_more_than_joining_takes_is_cut_off(listener, world, raw):
    peer = raw(listener.address)
    with pytest.raises(ConnectionClosed):
        for _ in range(limits.MAX_JOINING_BYTES // 100):
            peer.socket.pong(bytes(100))
        peer.join(world.fingerprint)


def test_rubbish_is_dropped_in_silence(serve, player, stall):
    server = serve()
    for data in (b"\x16" + bytes(99), b"SSH-2.0-x\r\n\r\n", b"GET / HTTP/1.1\r\n\r\n", bytes(2**15)):
        peer = stall(server.address, data)
        eventually(lambda peer=peer: is_closed(peer))
    stall(server.address).close()
    player().join(server)
    server.says(r"which has 0\.\n\* Ann has joined")
