"""A server's new connections, from their first byte until they join.

Anyone who can reach the port gets this far, so their number, their time and their bytes are all limited.
asyncio's own TLS server has no such limit on handshakes, which is why TLS is started here.
"""

import asyncio
import socket
import ssl
from collections import Counter
from contextlib import suppress
from typing import Any

from websockets.asyncio.server import ServerConnection

from terrain_demo.net import limits

_TLS_HANDSHAKE = b"\x16"  # the first byte that a TLS client sends (RFC 8446, section 5.1)


class GatedConnection(ServerConnection):
    """A websocket that is cut off if it sends more than joining takes before it has joined."""

    host = ""  # the peer's address
    is_encrypted = has_joined = False
    _received = 0  # bytes

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        if self.has_joined or self._received <= limits.MAX_JOINING_BYTES:
            super().data_received(data)
        else:
            self.transport.abort()


class Gate:
    """Starts TLS on each new connection, and cuts off those that do not join. It needs a selector loop."""

    def __init__(self, context: ssl.SSLContext) -> None:
        self._context = context
        self._joining: dict[GatedConnection, asyncio.Task[Any]] = {}  # oldest first

    def create_connection(self, *arguments: Any, **options: Any) -> asyncio.Protocol:
        """Return the protocol for a new socket. This is `create_connection` for websockets' `serve`."""
        return _HandOver(self, GatedConnection(*arguments, **options))

    async def watch(self, connection: GatedConnection, peer: socket.socket) -> None:
        """Attach a new socket to its websocket, and return when it has closed or its time to join is up."""
        task = asyncio.current_task()
        assert task
        self._joining[connection] = task
        self._evict_if_full()
        transport = None
        try:
            with suppress(OSError):  # which covers a timeout and a failed handshake
                async with asyncio.timeout(limits.TIMEOUT):
                    transport = await self._attach(connection, peer)
                    await connection.wait_closed()
        finally:
            self._joining.pop(connection, None)
            if transport and not connection.has_joined:
                transport.abort()

    def _evict_if_full(self) -> None:
        """Cut off the busiest address's oldest connection, so that a flood crowds out only itself."""
        waiting = [each for each in self._joining if not each.has_joined]
        if len(waiting) > limits.MAX_JOINING:
            counts = Counter(each.host for each in waiting)
            self._joining.pop(max(waiting, key=lambda each: counts[each.host])).cancel()

    async def _attach(self, connection: GatedConnection, peer: socket.socket) -> asyncio.Transport:
        """Start TLS if the peer does. One that does not is attached only to be told why it is refused."""
        try:
            connection.is_encrypted = await _peek(peer) == _TLS_HANDSHAKE
        except BaseException:
            peer.close()
            raise
        tls: dict[str, Any] = {"ssl": self._context, "ssl_shutdown_timeout": 1}
        options = tls if connection.is_encrypted else {}
        transport, _ = await connection.loop.connect_accepted_socket(lambda: connection, peer, **options)
        return transport


class _HandOver(asyncio.Protocol):
    """Takes a new socket away from asyncio before anything is read from it, and gives it to the gate."""

    def __init__(self, gate: Gate, connection: GatedConnection) -> None:
        self._gate, self._connection = gate, connection

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        with suppress(OSError):  # the peer has gone already, or there is no descriptor to spare
            accepted = transport.get_extra_info("socket")
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or small messages are held back
            self._connection.host = accepted.getpeername()[0]
            self._connection.loop.create_task(self._gate.watch(self._connection, accepted.dup()))
        transport.close()


async def _peek(peer: socket.socket) -> bytes:
    """Wait for a socket's first byte, and return it without consuming it."""
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(peer, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(peer)
    return peer.recv(1, socket.MSG_PEEK)
