"""A player's connection, on a thread of its own, so that neither it nor a frame waits for the other.

It keeps the latest state rather than a queue of messages, so nothing piles up during a slow frame.
"""

import asyncio
import ssl
import time
from collections import deque
from threading import Lock, Thread

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from terrain_demo.errors import UserError, printable
from terrain_demo.land.edits import MOST_EDITS, Edit, Edits, checked_edit
from terrain_demo.net import limits
from terrain_demo.net import messages as m
from terrain_demo.net.address import Address
from terrain_demo.net.password import VARIABLE, prove
from terrain_demo.net.tls import certificate_hash, client_context
from terrain_demo.net.trail import Trail
from terrain_demo.net.wire import OPTIONS, GoodbyeReceived, Wire
from terrain_demo.world.visitor import Visitor

_MAX_LINES = 200  # for one frame


class Link:
    def __init__(self, address: Address, password: str, join: m.Join) -> None:
        self.address = address
        # For the frame to read:
        self.number = 0
        self.edits: Edits | None = None  # the server's, once we have joined
        self.names: dict[int, str] = {}
        self.lines: deque[tuple[str, bool]] = deque(maxlen=_MAX_LINES)  # and whether each is an error
        self.ending = ""  # why it is over
        # For the frame to fill:
        self.sample: m.Sample | None = None
        self.edits_to_send: deque[Edit] = deque()
        self.chat_to_send: deque[str] = deque()
        self.is_leaving = False

        self._trails: dict[int, Trail] = {}
        self._trails_lock = Lock()
        self._thread = Thread(target=self._run, args=[password, join], name="link", daemon=True)
        self._thread.start()

    def advance_visitors(self, seconds: float) -> list[Visitor]:
        with self._trails_lock:
            now = time.monotonic()
            return [
                Visitor(number, self.names[number], trail.advance(now, seconds))
                for number, trail in self._trails.items()
            ]

    def wait_until_over(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _run(self, password: str, join: m.Join) -> None:
        try:
            asyncio.run(self._fly(password, join))
        except Exception as error:  # whatever a server does, it ends no more than this link
            self.ending = printable(_explained(error))[: m.MAX_TEXT_LENGTH] or "no reason was given."

    async def _fly(self, password: str, join: m.Join) -> None:
        async with _DirectConnect(
            f"wss://{self.address}",
            ssl=client_context(),
            proxy=None,
            user_agent_header=None,
            max_size=limits.MAX_SERVER_MESSAGE,
            **OPTIONS,
        ) as connection:
            wire = Wire(connection, limits.FROM_SERVER)
            async with asyncio.timeout(limits.TIMEOUT):
                await self._join(wire, password, join)
            sending = asyncio.create_task(self._send(wire))
            try:
                while True:
                    self._hear(await wire.receive(m.Flown, m.Edited, m.Roster, m.Said, m.Notice))
            finally:
                sending.cancel()

    async def _join(self, wire: Wire, password: str, join: m.Join) -> None:
        """Authenticate both sides. Nothing about the player is sent until that has succeeded."""
        certificate = wire.connection.transport.get_extra_info("ssl_object").getpeercert(binary_form=True)
        wire.send(m.Hello(m.VERSION))
        needs_password = (await wire.receive(m.Greeting)).needs_password
        if needs_password and not password:
            raise UserError(f"it needs a password. Use `connect HOST:PORT PASSWORD`, or set {VARIABLE}.")
        if password and not needs_password:
            raise UserError(
                "the server has no password, so it cannot prove that it is the one you mean. "
                f"To join it anyway, give no password and leave {VARIABLE} unset."
            )
        if password:
            await prove(wire, password, certificate_hash(certificate))
        if self.is_leaving:
            raise GoodbyeReceived
        wire.send(join)
        welcome = await wire.receive(m.Welcome)
        self.number, self.edits = welcome.number, _checked(welcome.edits)

    async def _send(self, wire: Wire) -> None:
        sent, bucket, is_last = None, limits.TokenBucket(limits.EDITS.for_sender), False
        while not is_last:
            await asyncio.sleep(limits.TICK)
            is_last, sample = self.is_leaving, self.sample
            if sample and sample is not sent:
                wire.send(m.Fly(sent := sample))
            while self.edits_to_send and bucket.take():
                wire.send(m.Dig(self.edits_to_send.popleft()))
            while self.chat_to_send:
                wire.send(m.Say(self.chat_to_send.popleft()))
        await wire.connection.close()

    def _hear(self, message: m.Message) -> None:
        match message:
            case m.Flown(samples):
                self._follow(samples, time.monotonic())
            case m.Edited(kept, added):
                edits = self.edits or ()
                if kept > len(edits) or kept + len(added) > MOST_EDITS:
                    raise UserError("the server's edits do not add up.")
                self.edits = edits[:kept] + _checked(added)
            case m.Roster(names):
                with self._trails_lock:
                    self.names = {number: printable(name) for number, name in names.items()}
                    self._trails = {number: each for number, each in self._trails.items() if number in names}
            case m.Said(name, text):
                self.lines.append((printable(f"{name}: {text}"), False))
            case m.Notice(text, is_error):
                self.lines.append((printable(f"* {text}"), is_error))

    def _follow(self, samples: dict[int, m.Sample], arrival: float) -> None:
        with self._trails_lock:
            for number, sample in samples.items():
                if number in self._trails:
                    self._trails[number].add(sample, arrival)
                elif number in self.names and number != self.number:
                    self._trails[number] = Trail(sample, arrival)


class _DirectConnect(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """A server may not send us on to another address."""
        return exc


def _checked(edits: m.RawEdits) -> Edits:
    return tuple(checked_edit(*edit) for edit in edits)


def _explained(error: Exception) -> str:
    match error:
        case ConnectionRefusedError():
            return "no server is listening there."
        case TimeoutError():
            return "the server did not answer."
        case ConnectionClosed():
            return "the connection was lost."
        case InvalidHandshake():
            return "what answered is not a terrain-demo server."
        case ssl.SSLError() | ConnectionResetError() | ConnectionAbortedError():  # during the TLS handshake
            return (
                "no encrypted connection could be made. "
                "If the server runs an older release of terrain-demo, it must be upgraded."
            )
        case OSError(strerror=str(text)):
            return f"{text}."
    return str(error)
