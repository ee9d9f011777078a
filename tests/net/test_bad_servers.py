"""Whatever a server sends, the player flies on."""

import json
import time
from contextlib import suppress
from threading import Event, Thread

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from terrain_demo.net.limits import MAX_SERVER_MESSAGE
from terrain_demo.net.password import PASSWORD_VARIABLE
from terrain_demo.net.tls import new_identity

CRATER = ["crater", 1, 1, 9, 1]
JOINING = [{"type": "Greeting", "needs_password": False}, {"type": "Welcome", "number": 1, "edits": [CRATER]}]


@pytest.fixture
def mock(stack):
    """Makes a server on loopback that talks as told, and returns its address."""

    def make(talk, **options):
        def handler(connection):
            with suppress(ConnectionClosed):
                for message in talk(connection) if callable(talk) else talk:
                    connection.send(message if isinstance(message, str) else json.dumps(message))
                list(connection)

        server = serve(handler, "127.0.0.1", 0, **{"ssl": new_identity().context, **options})
        Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        return f"127.0.0.1:{server.socket.getsockname()[1]}"

    return make


@pytest.mark.parametrize(
    "message",
    [
        "quit",
        '{"a":' + "[" * 100_000,
        " " * (MAX_SERVER_MESSAGE + 1),
        {"type": "Exec", "text": "quit"},
        {"type": "Edited", "kept": 2, "added": []},
        {"type": "Edited", "kept": 1, "added": [CRATER] * 10_000},
        {"type": "Edited", "kept": 0, "added": [["crater", 1, 1, -9, 1]]},
        {"type": "Edited", "kept": 0, "added": [["crater\n", 1, 1, 9, 1]]},
        {"type": "Roster", "names": dict.fromkeys(range(33), "a")},
        {"type": "Flown", "samples": {2: [0, 1e200, 0, 0, 0, 0, 0]}},
        {"type": "Goodbye", "reason": ""},
    ],
    ids=lambda message: str(message)[:50],
)
def test_a_bad_message_leaves_the_player_alone_with_the_edits(mock, player, message):
    address, ann = mock([*JOINING, message]), player()
    ann.flight.connect(address)
    ann.hears("You are flying alone")
    assert ann.edits == (tuple(CRATER),) and not ann.console.has_quit


def test_text_stays_text(mock, player):
    nasty = "\x1b[2J\n; quit"
    address = mock(
        [
            *JOINING,
            {"type": "Roster", "names": {2: nasty}},
            {"type": "Flown", "samples": {2: [0] * 7, 3: [0] * 7}},
            {"type": "Said", "name": nasty, "text": nasty},
            {"type": "Notice", "text": nasty},
        ]
    )
    ann, shown = player(), "\ufffd[2J ; quit"
    ann.flight.connect(address)
    ann.hears("* ")
    assert ann.lines[-2:] == [f"{shown}: {shown}", f"* {shown}"] and not ann.console.has_quit
    assert [each.name for each in ann.flight.visitors()] == [shown]


def test_a_redirect_is_not_followed(mock, player):
    elsewhere = mock(JOINING)

    def redirect(connection, request):
        response = connection.respond(302, "")
        response.headers["Location"] = f"wss://{elsewhere}"
        return response

    ann = player()
    ann.flight.connect(mock([], process_request=redirect))
    assert "not a terrain-demo server" in ann.hears("Cannot join")


@pytest.mark.parametrize(("rounds", "answers"), [(4096, 0), (600_000, 1)])
def test_a_server_that_only_pretends_to_know_the_password_is_left(mock, player, rounds, answers):
    heard = []

    def pretend(connection):
        connection.recv()
        yield {"type": "Greeting", "needs_password": True}
        nonce = json.loads(connection.recv())["text"].split(",")[-1]
        yield {"type": "Proof", "text": f"{nonce}x,s={'A' * 24},i={rounds}"}
        heard.append(connection.recv())
        yield {"type": "Proof", "text": f"v={'A' * 43}="}
        yield JOINING[1]

    ann = player()
    ann.flight.connect(mock(pretend), "a good password")
    ann.hears("did not show that it knows the password")
    assert ann.edits == () and len(heard) == answers


@pytest.mark.parametrize("from_environment", [False, True])
def test_a_server_with_no_password_hears_nothing_from_a_player_who_gave_one(
    mock, player, monkeypatch, from_environment
):
    heard, has_closed = [], Event()

    def welcome_anyone(connection):
        with suppress(ConnectionClosed):
            heard.append(json.loads(connection.recv())["type"])
        yield JOINING[0]
        with suppress(ConnectionClosed):
            heard.extend(json.loads(message)["type"] for message in connection)
        has_closed.set()

    ann = player()
    monkeypatch.setenv(PASSWORD_VARIABLE, "secret" * from_environment)
    ann.type(f"connect {mock(welcome_anyone)} {'secret' * (not from_environment)}; say hi; crater 2 2 9 1")
    assert "the server has no password" in ann.hears("Cannot join")
    assert has_closed.wait(30) and heard == ["Hello"] and [edit.x for edit in ann.edits] == [2]


def test_a_server_without_tls_is_not_joined(mock, player):
    ann = player()
    ann.flight.connect(mock(JOINING, ssl=None))
    assert "older release" in ann.hears("Cannot join") and ann.edits == ()


def test_poses_go_out_no_faster_than_their_rate_however_short_the_frames(mock, player):
    heard = []

    def listen(connection):
        yield from JOINING
        heard.extend(json.loads(message)["type"] for message in connection)

    ann, began = player(), time.monotonic()
    ann.flight.connect(mock(listen))
    ann.until(lambda: [ann.flight.step(ann.pose, 0.001) for _ in range(50)] and heard.count("Fly") >= 4)
    assert heard.count("Fly") <= 20 * (time.monotonic() - began)
