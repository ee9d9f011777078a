"""The server's listening socket, and the network thread that serves it."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from websockets.asyncio.server import serve

from terrain_demo.base.errors import UserError
from terrain_demo.net.address import Address
from terrain_demo.net.gate import Gate, GatedConnection
from terrain_demo.net.limits import FROM_PLAYER, MAX_PLAYER_MESSAGE, TICK
from terrain_demo.net.messages import Goodbye
from terrain_demo.net.room import Room
from terrain_demo.net.socket_errors import socket_error_text
from terrain_demo.net.tls import new_identity
from terrain_demo.net.wire import OPTIONS, Wire

_CLOSING_SECONDS = 1.5
_ACCEPT_BATCH = 16  # sockets that asyncio accepts at a time, before the gate can count them
_NOT_ENCRYPTED = "the server takes only encrypted connections. Upgrade terrain-demo to the server's release."


class Listener:
    """Listens on a resolved address, and runs a room's connections on a thread of its own."""

    def __init__(self, room: Room, address: Address) -> None:
        self._identity = new_identity()
        try:
            bound = socket.create_server(
                address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET
            )
        except OSError as error:
            why = socket_error_text(error)
            raise UserError(f"cannot listen on {address}: {why}. Give another with --listen.") from None
        self.room, self.address = room, Address(*bound.getsockname()[:2])
        self._loop, self._is_closing = asyncio.SelectorEventLoop(), False
        self._thread = Thread(target=self._run, args=[bound], name="listener", daemon=True)
        self._thread.start()

    def soon(self, action: Callable[..., None], *arguments: object) -> None:
        """Queue a call for the network thread. Calls run in the order given."""
        self._loop.call_soon_threadsafe(action, *arguments)

    def close(self) -> None:
        """Say goodbye to every player, and wait for the network thread to end."""
        self.soon(setattr, self, "_is_closing", True)
        self._thread.join()

    def _run(self, bound: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._listen(bound))

    async def _listen(self, bound: socket.socket) -> None:
        """Serve websockets on the network thread until the listener is closed."""
        server = await serve(
            self._host,  # type: ignore[arg-type]  # the gate makes every connection a GatedConnection
            create_connection=Gate(self._identity.context).create_connection,  # type: ignore[arg-type]
            sock=bound,
            backlog=_ACCEPT_BATCH,
            origins=[None],  # a browser always sends an Origin, so this keeps web pages out
            max_size=MAX_PLAYER_MESSAGE,
            server_header=None,
            **OPTIONS,
        )
        bound.listen()  # asyncio also shortened the system's queue to its batch size
        while not self._is_closing:
            await asyncio.sleep(TICK - self._loop.time() % TICK)
            self.room.relay_poses()
        self.room.close()
        server.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), _CLOSING_SECONDS)

    async def _host(self, connection: GatedConnection) -> None:
        if connection.is_encrypted:
            await self.room.host(connection, self._identity.certificate_hash)
        else:
            Wire(connection, FROM_PLAYER).send(Goodbye(_NOT_ENCRYPTED))
