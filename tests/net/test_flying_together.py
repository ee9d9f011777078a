"""A real server process, and real clients on loopback."""

import re
import signal
import socket
from pathlib import Path

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose
from terrain_demo.console.interpreter import Line, Origin
from terrain_demo.terrain.edits import Edit
from terrain_demo.world.edits_file import read_edits


def test_heights_are_the_same_after_concurrent_edits_a_late_join_and_a_kill(serve, player):
    server = serve()
    ann, bob, cy, dee = map(player, ("Ann", "Bob", "Cy", "Dee"))
    ann.join(server), bob.join(server)
    for step in range(10):  # they overlap, and flattening makes their order matter
        ann.type(f"crater {200 + step * 9} 300 90 20")
        bob.type(f"flatten 250 {280 + step * 7} 60 {50 + step}")
        server.type(f"raise 260 {300 - step} 120 3")
        ann.until(lambda step=step: len(ann.edits) >= step)
    assert bob.edits == (), "nothing is applied before the server's word is taken in"
    for each in (ann, bob, cy.join(server)):
        each.until(lambda each=each: len(each.edits) == 30)
    kinds = [edit.kind for edit in ann.edits]
    assert kinds[:15].count("crater") and kinds[15:].count("crater")
    assert not np.array_equal(ann.heights(), dee.heights())
    assert np.array_equal(ann.heights(), bob.heights()) and np.array_equal(ann.heights(), cy.heights())

    for step in range(80):
        ann.type(f"crater {step * 5} 100 30 2")
    ann.until(lambda: len(ann.edits) > 30)
    server.process.kill()
    confirmed = ann.edits
    assert "flying alone" in ann.hears("the connection was lost")
    ann.type("crater 1 1 50 5")
    assert ann.edits[30:] == (
        *(Edit("crater", n * 5, 100, 30, 2) for n in range(80)),
        Edit("crater", 1, 1, 50, 5),
    )

    bob.hears("flying alone")
    again = serve()
    dee.join(again), bob.join(again), ann.join(again)
    assert dee.edits[: len(confirmed)] == confirmed
    assert np.array_equal(dee.heights(), ann.heights()) and np.array_equal(dee.heights(), bob.heights())
    file = Path(again.says("kept in (.*), which")[1])
    assert dee.world.fingerprint[:16] in file.name and read_edits(file).edits == dee.edits


def test_players_see_and_hear_each_other(serve, player, monkeypatch):
    server = serve()
    with socket.create_server(("127.0.0.1", 0)) as proxy:  # it never answers
        monkeypatch.delenv("no_proxy", raising=False), monkeypatch.delenv("NO_PROXY", raising=False)
        for name in ("ws_proxy", "http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        ann = player("Ann").join(server)
    ann.pose = Pose((5e6 + 0.125, -20.5, 300.0), 350.0, -10.0, 5.0)
    ann.until(lambda: server.type("status") or "at 5000000 -20 300" in server.output)
    bob = player("ann").join(server)  # Ann's frame now lasts for as long as all this takes
    bob.until(lambda: bob.flight.visitors() == [(1, "Ann", ann.pose)])
    bob.type('say "hello; quit"')
    bob.hears("ann-2: hello; quit")
    server.type("say welcome")
    ann.hears("server: welcome")
    assert ann.lines[-3:] == ["* ann-2 has joined.", "ann-2: hello; quit", "server: welcome"]
    ann.until(lambda: [each.name for each in ann.flight.visitors()] == ["ann-2"])

    ann.type("status; kick 2; undo")
    assert ann.lines[-4:-2] == ["   1  Ann (you)", "   2  ann-2"] and "server's own console" in ann.lines[-2]
    for line in ("say a", "crater 1 1 9 1"):
        ann.console.submit(Line(line, Origin(is_trusted=False)))
        assert "read unasked" in ann.lines[-1]

    server.type("kick nobody; kick ANN-2")
    assert "flying alone" in bob.hears("you were kicked")
    ann.hears("* ann-2 was kicked.")
    assert ann.flight.visitors() == bob.flight.visitors() == []
    ann.type("crater 1 1 9 1; disconnect")
    server.says("there is no player 'nobody'(?s:.*)Ann has left")
    assert not ann.world.history.is_shared
    bob.join(server).until(lambda: bob.edits == (Edit("crater", 1, 1, 9, 1),))


def test_players_follow_the_servers_console(serve, player, tmp_path):
    server = serve("--edits", "kept.edits", "--exec", "crater 300 300 100 30; flatten 100 100 50")
    ann = player()
    plain = ann.heights()
    ann.type(f"raise 5 5 50 5; connect {server.address}; crater 7 7 20 2")
    ann.until(lambda: [edit.x for edit in ann.edits] == [300, 100, 7])
    rescued = re.search("kept in (.*)", ann.hears("Unsaved edits"))[1]
    assert read_edits(Path(rescued)).edits == (Edit("raise", 5, 5, 50, 5),)
    dug = ann.heights()

    ann.type("undo")
    assert "only it can take them back" in ann.lines[-1]
    server.type("save three; undo 2; raise 400 400 5000 2000")
    ann.until(lambda: [edit.x for edit in ann.edits] == [300, 400])
    server.type("undo 9")
    ann.until(lambda: np.array_equal(ann.heights(), plain))
    server.type("load three; quit")
    ann.hears("the server has stopped")
    assert np.array_equal(ann.heights(), dug) and read_edits(tmp_path / "kept.edits").edits == ann.edits
    assert server.status_at_end() == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_needs_no_input_or_gl_and_stops_cleanly(serve, player, stop):
    server = serve(python=["-X", "importtime"])
    if stop == signal.SIGTERM:
        server.process.stdin.close()
    ann = player().join(server)
    ann.type("crater 1 1 9 1")
    ann.until(lambda: ann.edits)
    server.process.send_signal(stop)
    ann.hears("the server has stopped")
    assert server.status_at_end() == 0
    imported = set(re.findall(r"import time:.*\| +(\S+)", server.output))
    assert "websockets" in imported and not imported & {
        "moderngl",
        "glcontext",
        "pyglet",
        "terrain_demo.render",
    }


def test_with_no_server_the_flight_and_its_edits_go_on(player):
    ann = player()
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        ann.type(f"crater 1 1 9 1; connect 127.0.0.1:{ours.getsockname()[1]}; crater 2 2 9 1")
        ann.hears("no server is listening")
    assert [edit.x for edit in ann.edits] == [1, 2] and not ann.world.history.is_shared
    ann.type("say anyone")
    assert "flying alone" in ann.lines[-1]


def test_a_servers_edits_need_no_rescue_and_a_players_own_always_get_one(serve, player):
    def rescued_on_quitting(who):
        who.flight.close()
        who.commands.put_aside()
        files = re.findall("Unsaved edits are kept in (.*)", "\n".join(who.lines))
        return [[edit.x for edit in read_edits(Path(file)).edits] for file in files]

    server = serve("--exec", "crater 1 1 9 1")
    ann, bob, cy, dee, eve = map(player, ("Ann", "Bob", "Cy", "Dee", "Eve"))
    for each in (ann, bob, cy, dee):
        each.join(server)
    assert "which has 1 edit." in ann.hears("Joined")
    ann.type("crater 2 2 9 1")
    dee.type("crater 2 2 9 1")
    for each in (ann, bob, cy, dee):
        each.until(lambda each=each: len(each.edits) == 3)
    assert rescued_on_quitting(ann) == []
    bob.type("disconnect; crater 3 3 9 1")
    assert rescued_on_quitting(bob) == [[1, 2, 2, 3]]

    # A `load` that is refused while joining must not pass her own edit off as saved.
    eve.type(f"save none; crater 4 4 9 1; connect {server.address}; load none")
    eve.hears("Joined")
    assert rescued_on_quitting(eve) == [[4]]

    server.process.kill()
    cy.hears("flying alone"), dee.hears("flying alone")
    assert rescued_on_quitting(cy) == [] and rescued_on_quitting(dee) == [[1, 2, 2]]
