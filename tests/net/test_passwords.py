import os
import re
import select
import subprocess
import sys
from base64 import b64encode
from hashlib import sha256

import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.cli import serve as command
from terrain_demo.cli.arguments import console_from, parse
from terrain_demo.console.line_editor import without_password
from terrain_demo.net.address import Address
from terrain_demo.net.messages import VERSION
from terrain_demo.net.password import MAX_GUESSES_PER_HOST, PASSWORD_VARIABLE
from terrain_demo.net.wire import Wire
from tests.support.program import environment_with

PASSWORD = "grüne Äpfel schmecken"
HEADER = "p=tls-server-end-point,,"


def test_only_those_who_know_the_password_join_and_it_shows_nowhere(serve, player, tmp_path, monkeypatch):
    (tmp_path / "secret.txt").write_text(f"{PASSWORD}\r\n", encoding="utf-16")
    server, ann = serve("--password-file", "secret.txt"), player()
    sent, send = [], Wire.send
    monkeypatch.setattr(Wire, "send", lambda wire, message: sent.append(message) or send(wire, message))
    ann.type(f"connect {server.address}")
    ann.hears("it needs a password")
    ann.type(f"connect {server.address} pears")
    ann.hears("the password is wrong")
    typed = f'connect {server.address} "{PASSWORD}"'
    assert without_password(f"echo a; {typed}; say hi") == f"echo a; connect {server.address}; say hi"
    ann.type(typed)
    ann.hears("Joined")
    server.says("gave a wrong password(?s:.*)Ann has joined")
    assert "Proof" in str(sent) and "schmecken" not in f"{sent} {ann.lines} {server.output}"


def test_guessing_is_limited_and_the_password_cannot_be_skipped(serve, player, raw, world, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    server = serve()
    ann = player().join(server)
    assert raw(server.address).join(world.fingerprint)["type"] == "Goodbye"
    ready = []
    for _ in range(MAX_GUESSES_PER_HOST + 2):
        peer = raw(server.address)
        peer.send("Hello", version=VERSION)
        peer.send("Proof", text=f"{HEADER}n=player,r=nonce")
        ready.append((peer, peer.next("Proof")["text"].split(",")[0]))
    answers = []
    for peer, nonce in ready:
        binding = HEADER.encode() + sha256(peer.socket.socket.getpeercert(binary_form=True)).digest()
        peer.send("Proof", text=f"c={b64encode(binding).decode()},{nonce},p={'A' * 43}=")
        answers.append(peer.next("Goodbye")["reason"])
    assert ["too many" in each for each in answers] == [False] * MAX_GUESSES_PER_HOST + [True] * 2
    assert answers[0] == "the password is wrong."
    ann.type("say still here")
    ann.hears("Ann: still here")


# The prompt is for an address that others can reach, so this one only passes for such.
AT_A_TERMINAL = """import os, sys
from terrain_demo.__main__ import run
from terrain_demo.net.address import Address
os.login_tty(os.dup(0))
Address.is_loopback = False
sys.exit(run())
"""


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [(f"{PASSWORD} \r".encode(), ""), (b"gr\xfcn\r", "not text")],
)
def test_the_password_is_asked_for_at_a_terminal_and_not_shown(stack, land, player, typed, complaint):
    ours, theirs = os.openpty()
    stack.callback(os.close, ours), stack.callback(os.close, theirs)
    words = [sys.executable, "-X", "utf8", "-c", AT_A_TERMINAL, "serve", land, "--listen=127.0.0.1:0"]
    environment = environment_with()
    server = subprocess.Popen(words, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    stack.enter_context(server)
    stack.callback(server.kill)
    shown = bytearray()

    def shows(pattern):
        while not (match := re.search(pattern, shown.decode(errors="replace"))):
            assert select.select([ours], [], [], 30)[0], shown
            shown.extend(os.read(ours, 1000))
        return match

    shows("A password for players: ")
    os.write(ours, typed)
    if complaint:
        shows(f"players: \r\nterrain-demo: .*{complaint}")
    else:
        address, ann = shows(r"Listening on (\S+)\s")[1], player()
        ann.type(f'connect {address} "{PASSWORD}"')
        ann.hears("Joined")
        os.write(ours, b"quit\r")
        shows("with a password(?s:.*)quit")  # what is typed shows again
    assert server.wait(30) == (2 if complaint else 0) and b"schmecken" not in shown


class WouldListen(Exception):
    pass


def run_up_to_listening(monkeypatch, land, *words):
    """No address is bound."""

    def listener(room, address):
        raise WouldListen(address)

    monkeypatch.setattr(command, "Listener", listener)
    monkeypatch.setattr("sys.stdin", None)
    monkeypatch.setattr("sys.setswitchinterval", lambda seconds: None)
    arguments = parse(["serve", str(land), *words])
    command.serve(arguments, console_from(arguments))


@pytest.mark.parametrize("address", ["0.0.0.0:0", "0:0", "[::]:0", "192.0.2.1:5"])
def test_any_address_but_loopback_needs_a_password(monkeypatch, land, address):
    with pytest.raises(UserError, match="needs a password"):
        run_up_to_listening(monkeypatch, land, "--listen", address)
    monkeypatch.setenv(PASSWORD_VARIABLE, " ")
    with pytest.raises(UserError, match="needs a password"):
        run_up_to_listening(monkeypatch, land, "--listen", address)


@pytest.mark.parametrize("words", [[], ["--listen", "localhost"], ["--listen", "27600"]])
def test_loopback_is_the_default(monkeypatch, land, words):
    with pytest.raises(WouldListen, match=r"^127\.0\.0\.1:27600$"):
        run_up_to_listening(monkeypatch, land, *words)


def test_addresses_as_people_type_them():
    assert Address.of(" ws://Hill.example:80/ ") == ("Hill.example", 80)
    assert Address.of("wss://hill.example") == ("hill.example", 27600)
    assert str(Address.of("[::1]:5")) == "[::1]:5"
    for text in ("", "a:70000", "a:b", "me:hunter2@a:1", "a:1/path", "1234567"):
        with pytest.raises(UserError, match="HOST:PORT") as caught:
            Address.of(text)
        assert "hunter2" not in str(caught.value)
