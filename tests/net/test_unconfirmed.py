"""An edit that was sent to a server is confirmed, refused aloud, or kept by the player."""

import signal

import numpy as np
import pytest

from terrain_demo.net.limits import MAX_UNCONFIRMED
from terrain_demo.terrain.edits import MAX_EDITS, Edit
from terrain_demo.world.world import open_world
from tests.support.program import eventually

ONE, TWO = Edit("crater", 300, 300, 90, 10), Edit("raise", 500, 500, 90, 10)
DIG_BOTH = "crater 300 300 90 10; raise 500 500 90 10"


def test_craters_dug_on_a_stalled_server_outlive_it(serve, player):
    server, alone = serve("--exec", "crater 300 300 90 10"), player("Alone")
    ann = player().join(server)
    ann.until(lambda: ann.edits)
    server.process.send_signal(signal.SIGSTOP)
    ann.type(f"{DIG_BOTH}; status")
    assert ann.edits == (ONE,) and ann.world.history.unconfirmed == (ONE, TWO)
    ann.hears("1 edit, and 2 of yours not confirmed yet")
    server.process.kill()
    ann.hears("Your land keeps 2 edits that the server had not confirmed")
    alone.type(f"crater 300 300 90 10; {DIG_BOTH}")
    assert ann.edits == (ONE, ONE, TWO) and np.array_equal(ann.heights(), alone.heights())
    assert ann.world.history.unconfirmed == ()


@pytest.mark.parametrize("ending", ["disconnect", "quit", "kick", "the server stops"])
def test_they_are_kept_however_the_connection_ends(listener, player, ending):
    ann = player().join(listener)
    ann.type(DIG_BOTH)
    ann.until(lambda: len(listener.room.requests) == 2)
    {
        "disconnect": lambda: ann.type("disconnect"),
        "quit": ann.flight.close,
        "kick": lambda: listener.soon(listener.room.kick, listener.room.players[0]),
        "the server stops": lambda: listener.soon(listener.room.close),
    }[ending]()
    ann.hears("keeps 2 edits")
    history = ann.world.history
    assert (history.own, history.unconfirmed, history.on_server, history.is_shared) == (
        (ONE, TWO),
        (),
        (),
        False,
    )


def test_quitting_waits_for_a_healthy_server_to_confirm(serve, player, monkeypatch):
    monkeypatch.setattr("terrain_demo.net.link._LINGER_SECONDS", 30)
    monkeypatch.setattr("terrain_demo.net.client._CLOSING_SECONDS", 30)
    ann = player().join(serve())
    ann.type(DIG_BOTH)
    ann.flight.close()
    assert ann.edits == ann.world.history.on_server == (ONE, TWO) and ann.lines[-1].startswith("Left")


def test_only_the_servers_answer_to_this_player_settles_an_edit(listener, player):
    ann, room = player().join(listener), listener.room
    ann.type(f"{DIG_BOTH}; crater 300 300 90 10")
    listener.soon(room.confirm, (ONE,), (2,))  # another player's, which happens to be the same
    ann.until(lambda: ann.edits)
    assert ann.world.history.unconfirmed == (ONE, TWO, ONE)
    listener.soon(room.players[0].refuse, TWO, "no.")
    listener.soon(room.confirm, (ONE, ONE), (1,))
    ann.until(lambda: len(ann.edits) == 2)
    assert ann.world.history.unconfirmed == (ONE,)
    ann.hears("Your edit was refused: no. (raise 500 500 90 10)")


def test_edits_made_while_joining_are_sent_only_once_the_player_has_joined(listener, player):
    ann = player()
    ann.type(f"connect {listener.address}; {DIG_BOTH}")
    assert ann.world.history.unconfirmed == (ONE, TWO)
    eventually(lambda: listener.room.players)
    ann.type("disconnect")
    eventually(lambda: not listener.room.players)
    assert ann.edits == (ONE, TWO) and not listener.room.requests


def test_they_follow_a_land_that_is_opened_again(listener, player, land):
    ann = player().join(listener)
    ann.type(DIG_BOTH)
    before, ann.world = ann.world, open_world(land, ann.console.settings)
    ann.world.history.take_from(before.history)
    ann.type("disconnect")
    assert ann.edits == (ONE, TWO)


def test_the_player_is_told_of_those_past_a_limit(listener, player):
    ann = player().join(listener)
    listener.soon(listener.room.confirm, (Edit("crater", 9000, 9000, 9, 1),) * (MAX_EDITS - 1))
    ann.until(lambda: ann.edits)
    for _ in range(MAX_UNCONFIRMED + 1):
        ann.type("crater 300 300 90 10")
    assert "1,000 edits are waiting" in ann.lines[-1]
    ann.type("disconnect")
    assert "keeps 1 edit " in ann.lines[-2] and "too full for 999" in ann.lines[-1] and ann.edits[-1] == ONE
