"""Both sides show that they know the password, and neither sends it: SCRAM-SHA-256 (RFC 7677)."""

import time
from collections import deque

from scramp import ScramClient, ScramException, ScramMechanism

from terrain_demo.errors import UserError
from terrain_demo.net.messages import Proof
from terrain_demo.net.wire import Wire

VARIABLE = "TERRAIN_DEMO_PASSWORD"
MAX_GUESSES_PER_HOST, MAX_GUESSES = 5, 30  # wrong ones in a minute: from one address, and from all
_MECHANISM, _ROUNDS = "SCRAM-SHA-256", 600_000
_UNFIT = "a password cannot hold control characters or emoji, or mix writing directions."


class WrongPassword(UserError):
    pass


class Guard:
    """The server's side."""

    def __init__(self, password: str) -> None:
        self._mechanism = ScramMechanism(_MECHANISM)
        try:
            self._keys = self._mechanism.make_auth_info(password, _ROUNDS)
        except ScramException:
            raise UserError(_UNFIT) from None
        self._failures: deque[tuple[float, str]] = deque(maxlen=MAX_GUESSES)

    async def challenge(self, wire: Wire, host: str) -> None:
        exchange = self._mechanism.make_server(lambda user: self._keys)
        try:
            self._check_guesses(host)
            exchange.set_client_first((await wire.receive(Proof)).text)
            wire.send(Proof(exchange.get_server_first()))
            answer = await wire.receive(Proof)
            self._check_guesses(host)  # again, or many connections could each hold a guess ready
            exchange.set_client_final(answer.text)
        except ScramException:
            self._failures.append((time.monotonic(), host))
            raise WrongPassword("the password is wrong.") from None
        wire.send(Proof(exchange.get_server_final()))

    def _check_guesses(self, host: str) -> None:
        recent = [whose for when, whose in self._failures if time.monotonic() - when < 60]
        if len(recent) >= MAX_GUESSES or recent.count(host) >= MAX_GUESSES_PER_HOST:
            raise UserError("there have been too many wrong passwords. Try again in a minute.")


async def prove(wire: Wire, password: str) -> None:
    """The player's side."""
    if not password:
        raise UserError(f"it needs a password. Use `connect HOST:PORT PASSWORD`, or set {VARIABLE}.")
    try:
        exchange = ScramClient([_MECHANISM], "player", password)
    except ScramException:
        raise UserError(_UNFIT) from None
    try:
        wire.send(Proof(exchange.get_client_first()))
        challenge = (await wire.receive(Proof)).text
        if not challenge.endswith(f",i={_ROUNDS}"):  # fewer would make our answer cheap to guess from
            raise ScramException("wrong number of rounds")
        exchange.set_server_first(challenge)
        wire.send(Proof(exchange.get_client_final()))
        exchange.set_server_final((await wire.receive(Proof)).text)
    except ScramException:
        raise UserError("the server did not show that it knows the password.") from None
