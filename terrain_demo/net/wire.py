"""Messages over a websocket, the same at both ends."""

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

import msgspec
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import broadcast

from terrain_demo.base.errors import UserError
from terrain_demo.net.limits import MAX_BACKLOG, TIMEOUT, Rate, TokenBucket
from terrain_demo.net.messages import Goodbye, Message

OPTIONS: dict[str, Any] = {
    "compression": None,
    "open_timeout": TIMEOUT,
    "ping_interval": 5,
    "ping_timeout": TIMEOUT,
    "close_timeout": 1,
    "write_limit": 2 * MAX_BACKLOG,  # never reached, so that no ping or close waits for a peer to read
}
_BYTES_PER_TOKEN = 1000  # a long message counts as several against the rate limit

Kind = TypeVar("Kind", bound=Message)


class GoodbyeReceived(Exception):
    """The other side has sent Goodbye. The exception's text is its reason."""


class Wire:
    """Sends and receives typed messages on one connection, and limits the rate of those received."""

    def __init__(self, connection: Connection, rate: Rate) -> None:
        self.connection, self._bucket = connection, TokenBucket(rate)
        self.is_stalled = False  # set when the peer is cut off for not reading

    def send(self, message: Message) -> None:
        """Send a message without waiting."""
        send_to([self], message)

    async def receive(self, *kinds: type[Kind]) -> Kind:
        """Return the next message. Raise UserError unless it is a valid one of these kinds."""
        data = await self.connection.recv(decode=False)
        if not self._bucket.take(1 + len(data) // _BYTES_PER_TOKEN):
            raise UserError("too many messages were sent.")
        try:
            message: Kind | Goodbye = _decoder(kinds).decode(data)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise UserError(f"a message was not valid ({error!s:.100}).") from None
        if isinstance(message, Goodbye):
            raise GoodbyeReceived(message.reason)
        return message


def send_to(wires: Iterable[Wire], message: Message) -> None:
    """Send one message to several peers without waiting. Cut off any that has left too much unread."""
    connections = []
    for wire in wires:
        transport = wire.connection.transport
        if transport.is_closing():  # a closed TLS transport raises if it is asked for its buffer's size
            continue
        if transport.get_write_buffer_size() > MAX_BACKLOG:
            wire.is_stalled = True
            transport.abort()
        else:
            connections.append(wire.connection)
    broadcast(connections, msgspec.json.encode(message).decode())


@cache
def _decoder(kinds: tuple[type[Message], ...]) -> msgspec.json.Decoder[Any]:
    union: Any = Goodbye
    for kind in kinds:
        union |= kind
    return msgspec.json.Decoder(union)
