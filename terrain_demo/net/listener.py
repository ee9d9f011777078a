"""The server's socket, and the thread that attends to it."""

import asyncio
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from websockets.asyncio.server import ServerConnection, serve

from terrain_demo.errors import UserError
from terrain_demo.net.address import Address
from terrain_demo.net.limits import MAX_PLAYER_MESSAGE, TICK
from terrain_demo.net.room import Room
from terrain_demo.net.wire import OPTIONS

_CLOSING_SECONDS = 1.5


class Listener:
    def __init__(self, room: Room, address: Address) -> None:
        """`address` is a resolved one."""
        try:
            bound = socket.create_server(
                address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET
            )
        except OSError as error:
            why = os.strerror(error.errno) if error.errno else error
            raise UserError(f"cannot listen on {address}: {why}. Give another with --listen.") from None
        self.room, self.address = room, Address(*bound.getsockname()[:2])
        self._loop, self._is_closing = asyncio.new_event_loop(), False
        self._thread = Thread(target=self._run, args=[bound], name="listener", daemon=True)
        self._thread.start()

    def soon(self, action: Callable[..., None], *arguments: object) -> None:
        """Have the network's thread do this, after what it was given before."""
        self._loop.call_soon_threadsafe(action, *arguments)

    def close(self) -> None:
        self.soon(setattr, self, "_is_closing", True)
        self._thread.join()

    def _run(self, bound: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._listen(bound))

    async def _listen(self, bound: socket.socket) -> None:
        # A browser always sends an Origin, so allowing none keeps web pages out.
        server = await serve(
            self._host,
            sock=bound,
            origins=[None],
            max_size=MAX_PLAYER_MESSAGE,
            server_header=None,
            **OPTIONS,
        )
        while not self._is_closing:
            await asyncio.sleep(TICK - self._loop.time() % TICK)
            self.room.relay_poses()
        self.room.close()
        server.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), _CLOSING_SECONDS)

    async def _host(self, connection: ServerConnection) -> None:
        # asyncio does this only for sockets that it made. Without it, small messages wait for one another.
        connection.transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await self.room.host(connection)
