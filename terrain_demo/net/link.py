"""A player's connection, on a thread of its own, so that neither it nor a frame waits for the other.

It keeps the latest state rather than a queue of messages, so nothing piles up during a slow frame.
"""

import asyncio
import ssl
import time
from collections import deque
from contextlib import suppress
from threading import Lock, Thread

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from terrain_demo.base.errors import UserError, printable
from terrain_demo.net import limits
from terrain_demo.net import messages as m
from terrain_demo.net.address import Address
from terrain_demo.net.password import PASSWORD_VARIABLE, prove
from terrain_demo.net.tls import certificate_hash, client_context
from terrain_demo.net.trail import Trail
from terrain_demo.net.wire import OPTIONS, GoodbyeReceived, Wire
from terrain_demo.terrain.edits import MAX_EDITS, Edit, Edits, checked_edit
from terrain_demo.world.visitor import Visitor

_MAX_LINES = 200  # for one frame
_LINGER_SECONDS = 1.0


class Link:
    """One connection to a server. The frame thread reads and fills its public attributes."""

    def __init__(self, address: Address, password: str, join: m.Join) -> None:
        self.address = address
        # For the frame to read:
        self.number = 0  # the server's number for this player
        self.names: dict[int, str] = {}
        self.lines: deque[tuple[str, bool]] = deque(maxlen=_MAX_LINES)  # and whether each is an error
        self.ending = ""  # why the connection ended; empty while it lasts
        # For the frame to fill:
        self.sample: m.Sample | None = None
        self.may_send_edits = False  # set once the frame has put the server's edits on the land
        self.chat_to_send: deque[str] = deque()
        self.is_leaving = False

        self._confirmed: Edits | None = None
        self._unconfirmed: list[Edit] = []
        self._unsent: deque[Edit] = deque()
        self._edits_lock = Lock()  # so that the frame never sees an edit as both confirmed and unconfirmed
        self._trails: dict[int, Trail] = {}
        self._trails_lock = Lock()
        self._thread = Thread(target=self._run, args=[password, join], name="link", daemon=True)
        self._thread.start()

    def edits(self) -> tuple[Edits | None, Edits]:
        """Return the server's edits (None until we have joined), and ours that it has not answered yet."""
        with self._edits_lock:
            return self._confirmed, tuple(self._unconfirmed)

    def send_edit(self, edit: Edit) -> None:
        """Queue an edit for the server. It is unconfirmed until the server makes it or refuses it."""
        with self._edits_lock:
            if len(self._unconfirmed) >= limits.MAX_UNCONFIRMED:
                raise UserError(f"{limits.MAX_UNCONFIRMED:,} edits are waiting for the server already.")
            self._unconfirmed.append(edit)
        self._unsent.append(edit)

    def advance_visitors(self, seconds: float) -> list[Visitor]:
        """Move the other players on by `seconds`, and return them."""
        with self._trails_lock:
            now = time.monotonic()
            return [
                Visitor(number, self.names[number], trail.advance(now, seconds))
                for number, trail in self._trails.items()
            ]

    def wait_until_over(self, seconds: float) -> None:
        """Wait up to `seconds` for the connection to end."""
        self._thread.join(seconds)

    def _run(self, password: str, join: m.Join) -> None:
        try:
            asyncio.run(self._run_session(password, join))
        except Exception as error:  # whatever a server does, it ends no more than this link
            self.ending = printable(_explained(error))[: m.MAX_TEXT_LENGTH] or "no reason was given."

    async def _run_session(self, password: str, join: m.Join) -> None:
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
                    self._handle(await wire.receive(m.Flown, m.Edited, m.Refused, m.Roster, m.Said, m.Notice))
            finally:
                sending.cancel()

    async def _join(self, wire: Wire, password: str, join: m.Join) -> None:
        """Authenticate both sides. Nothing about the player is sent until that has succeeded."""
        certificate = wire.connection.transport.get_extra_info("ssl_object").getpeercert(binary_form=True)
        wire.send(m.Hello(m.VERSION))
        needs_password = (await wire.receive(m.Greeting)).needs_password
        if needs_password and not password:
            raise UserError(
                f"it needs a password. Use `connect HOST:PORT PASSWORD`, or set {PASSWORD_VARIABLE}."
            )
        if password and not needs_password:
            raise UserError(
                "the server has no password, so it cannot prove that it is the one you mean. "
                f"To join it anyway, give no password and leave {PASSWORD_VARIABLE} unset."
            )
        if password:
            await prove(wire, password, certificate_hash(certificate))
        if self.is_leaving:
            raise GoodbyeReceived
        wire.send(join)
        welcome = await wire.receive(m.Welcome)
        self.number, self._confirmed = welcome.number, _checked(welcome.edits)

    async def _send(self, wire: Wire) -> None:
        """Send what the frame has queued, once a tick. On leaving, wait a moment for unconfirmed edits."""
        sent, bucket = None, limits.TokenBucket(limits.EDITS.for_sender)
        ticks_left = round(_LINGER_SECONDS / limits.TICK)
        while ticks_left:
            await asyncio.sleep(limits.TICK)
            if self.is_leaving:
                ticks_left = ticks_left - 1 if self._unconfirmed and self.may_send_edits else 0
            sample = self.sample
            if sample and sample is not sent:
                wire.send(m.Fly(sent := sample))
            while self.may_send_edits and self._unsent and bucket.take():
                wire.send(m.Dig(self._unsent.popleft()))
            while self.chat_to_send:
                wire.send(m.Say(self.chat_to_send.popleft()))
        await wire.connection.close()

    def _handle(self, message: m.Message) -> None:
        """Apply one message from the server to the state that the frame thread reads."""
        match message:
            case m.Flown(samples):
                self._follow(samples, time.monotonic())
            case m.Edited(kept, added, authors):
                edits, new = self._confirmed or (), _checked(added)
                if kept > len(edits) or kept + len(added) > MAX_EDITS:
                    raise UserError("the server's edits do not add up.")
                ours = [edit for edit, author in zip(new, authors, strict=False) if author == self.number]
                self._settle(ours, edits[:kept] + new)
            case m.Refused(edit, reason):
                self._settle([Edit(*edit)], self._confirmed)
                command = " ".join([edit[0], *(f"{number:.12g}" for number in edit[1:])])
                self.lines.append((printable(f"* Your edit was refused: {reason} ({command})"), True))
            case m.Roster(names):
                with self._trails_lock:
                    self.names = {number: printable(name) for number, name in names.items()}
                    self._trails = {number: each for number, each in self._trails.items() if number in names}
            case m.Said(name, text):
                self.lines.append((printable(f"{name}: {text}"), False))
            case m.Notice(text, is_error):
                self.lines.append((printable(f"* {text}"), is_error))

    def _settle(self, answered: list[Edit], confirmed: Edits | None) -> None:
        """Record the server's edits, and stop waiting for those of ours that it has answered."""
        with self._edits_lock:
            self._confirmed = confirmed
            for edit in answered:
                with suppress(ValueError):  # a faulty server may answer what we never sent
                    self._unconfirmed.remove(edit)

    def _follow(self, samples: dict[int, m.Sample], arrival: float) -> None:
        with self._trails_lock:
            for number, sample in samples.items():
                if number in self._trails:
                    self._trails[number].add(sample, arrival)
                elif number in self.names and number != self.number:
                    self._trails[number] = Trail(sample, arrival)


class _DirectConnect(connect):
    """A `connect` that follows no redirect, so that a server cannot send us to another address."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


def _checked(edits: m.RawEdits) -> Edits:
    return tuple(checked_edit(*edit) for edit in edits)


def _explained(error: Exception) -> str:
    """Return why a connection ended, as a sentence for the player."""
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
