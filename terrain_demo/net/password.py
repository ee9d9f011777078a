"""Both sides prove that they know the password, and neither sends it: SCRAM-SHA-256-PLUS (RFC 5802, 7677).

Each proof covers the hash of the server's TLS certificate as that side sees it. A relay that decrypts the
connection must show the player a certificate of its own, so the hashes differ and both sides refuse.
"""

import time
from collections import deque

from scramp import ScramClient, ScramException, ScramMechanism
from scramp.utils import ServerError

from terrain_demo.base.errors import UserError
from terrain_demo.net.messages import Proof
from terrain_demo.net.wire import Wire

PASSWORD_VARIABLE = "TERRAIN_DEMO_PASSWORD"
MAX_GUESSES_PER_HOST, MAX_GUESSES = 5, 30  # wrong passwords in a minute: from one address, and from all
_MECHANISM, _BINDING, _ROUNDS = "SCRAM-SHA-256-PLUS", "tls-server-end-point", 600_000
_BAD_CHARACTERS = "a password cannot hold control characters or emoji, or mix writing directions."


class WrongPassword(UserError):
    """A player's proof did not match the server's password."""


class Intercepted(UserError):
    """A player was shown a certificate that is not the server's."""


class Guard:
    """The server's side of the exchange. It also limits how fast passwords can be guessed."""

    def __init__(self, password: str) -> None:
        self._mechanism = ScramMechanism(_MECHANISM)
        try:
            self._keys = self._mechanism.make_auth_info(password, _ROUNDS)
        except ScramException:
            raise UserError(_BAD_CHARACTERS) from None
        self._failures: deque[tuple[float, str]] = deque(maxlen=MAX_GUESSES)  # when, and from which host

    async def challenge(self, wire: Wire, host: str, certificate_hash: bytes) -> None:
        """Check a player's proof and answer with the server's, or raise UserError."""
        exchange = self._mechanism.make_server(lambda user: self._keys, (_BINDING, certificate_hash))
        try:
            self._check_guesses(host)
            exchange.set_client_first((await wire.receive(Proof)).text)
            wire.send(Proof(exchange.get_server_first()))
            answer = await wire.receive(Proof)
            self._check_guesses(host)  # again, or many connections could each hold a guess ready
            exchange.set_client_final(answer.text)
        except ScramException as error:
            self._failures.append((time.monotonic(), host))
            if error.server_error is ServerError.CHANNEL_BINDINGS_DONT_MATCH:
                raise Intercepted("something between you and the server is decrypting the traffic.") from None
            raise WrongPassword("the password is wrong.") from None
        wire.send(Proof(exchange.get_server_final()))

    def _check_guesses(self, host: str) -> None:
        recent = [whose for when, whose in self._failures if time.monotonic() - when < 60]
        if len(recent) >= MAX_GUESSES or recent.count(host) >= MAX_GUESSES_PER_HOST:
            raise UserError("there have been too many wrong passwords. Try again in a minute.")


async def prove(wire: Wire, password: str, certificate_hash: bytes) -> None:
    """Run the player's side of the exchange. Raise UserError unless the server proves itself too."""
    try:
        exchange = ScramClient([_MECHANISM], "player", password, (_BINDING, certificate_hash))
    except ScramException:
        raise UserError(_BAD_CHARACTERS) from None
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
