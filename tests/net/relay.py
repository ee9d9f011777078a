"""A relay on loopback, which stands between a test's player and its server."""

import asyncio
from contextlib import suppress
from threading import Thread

from terrain_demo.net.address import Address
from terrain_demo.net.tls import client_context, new_identity


class Relay:
    """Passes bytes both ways and records them. If it `decrypts`, it shows players its own certificate."""

    def __init__(self, server, decrypts=False):
        self.seen = {"up": b"", "down": b""}
        self.alter = {"up": bytes, "down": bytes}  # each is applied to what passes that way
        self._target, self._decrypts = Address.of(str(server.address)), decrypts
        self._runner, self._stop = asyncio.Runner(loop_factory=asyncio.new_event_loop), asyncio.Event()
        tls = new_identity().context if decrypts else None
        self._server = self._runner.run(asyncio.start_server(self._join, "127.0.0.1", 0, ssl=tls))
        self.address = Address(*self._server.sockets[0].getsockname())
        self._thread = Thread(target=self._runner.run, args=[self._stop.wait()])
        self._thread.start()

    def close(self):
        self._runner.get_loop().call_soon_threadsafe(self._stop.set)
        self._thread.join()
        self._server.close()
        self._runner.close()

    async def _join(self, from_player, to_player):
        tls = client_context() if self._decrypts else None
        from_server, to_server = await asyncio.open_connection(*self._target, ssl=tls)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                self._copy(from_player, to_server, "up"), self._copy(from_server, to_player, "down")
            )

    async def _copy(self, reader, writer, way):
        try:
            with suppress(OSError):
                while data := await reader.read(2**16):
                    self.seen[way] += data
                    writer.write(self.alter[way](data))
        finally:
            writer.close()
