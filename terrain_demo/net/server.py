"""The server's main loop and console. It orders the edits, and saves each before any player hears of it."""

import time
from contextlib import suppress
from queue import Queue

from terrain_demo.base.errors import UserError, counted
from terrain_demo.console.interpreter import Console, Line, Origin, Statement
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.net.chat import chat_text
from terrain_demo.net.edit_store import EditStore
from terrain_demo.net.limits import MAX_PLAYERS, TICK, check_size
from terrain_demo.net.listener import Listener
from terrain_demo.net.room import SERVER_NAME, Request
from terrain_demo.terrain.edits import MAX_EDITS, Edit
from terrain_demo.world.world import World


class Server:
    """Runs the console thread: players' edits, typed commands and the terminal's output."""

    def __init__(self, console: Console, world: World, store: EditStore, listener: Listener) -> None:
        self._console, self._world, self._store = console, world, store
        self._listener, self._room = listener, listener.room
        self._land_settings = console.settings.those_needing("land")
        world.history.replace(store.edits)
        console.attach(_TrustedLandCommands(console, lambda: world), self)

    def run(self, lines: Queue[str]) -> None:
        """Serve until `quit`, taking commands from `lines`. `wait` counts each tick as a frame."""
        console = self._console
        console.start(has_frames=True)
        self._commit([])
        while not console.has_quit:
            time.sleep(TICK)
            self._commit(self._dig_for_players())
            console.tick()
            for _ in range(lines.qsize()):
                console.submit(Line(lines.get()))
            self._commit([])
            self._world.history.step(TICK)
            self._report()

    def do_status(self, _: Statement) -> None:
        players = self._room.players
        self._console.print(
            f"{self._world.name} on {self._listener.address}: {len(players)} of {MAX_PLAYERS} players, "
            f"{counted(len(self._world.history.own), 'edit')} in {self._store.file}"
        )
        for each in players:
            place = " at {:.0f} {:.0f} {:.0f}".format(*each.sample[1:4]) if each.sample else ""
            self._console.print(f"{each.number:>4}  {each.name:<24}  from {each.host}{place}")

    def do_say(self, _: Statement, *words: str) -> None:
        self._listener.soon(self._room.say, SERVER_NAME, chat_text(words))

    def do_kick(self, _: Statement, who: str) -> None:
        players = self._room.players
        known = {each.name.casefold(): each for each in players} | {
            str(each.number): each for each in players
        }
        if who.casefold() not in known:
            raise UserError(f"there is no player {who!r:.60}. `status` lists them.")
        self._listener.soon(self._room.kick, known[who.casefold()])

    def do_connect(self, _: Statement, *words: str) -> None:
        raise UserError("this is a server. `connect` and `disconnect` are for the window.")

    do_disconnect = do_connect

    def _dig_for_players(self) -> list[Request]:
        """Apply the waiting edits that are within the limits and return them. Refuse the others."""
        history, accepted = self._world.history, list[Request]()
        for _ in range(len(self._room.requests)):
            request = self._room.requests.popleft()
            try:
                if len(history.own) + len(accepted) >= MAX_EDITS:
                    raise UserError(f"the server has {MAX_EDITS:,} edits, which is the limit.")
                check_size(request.edit, self._world.land)
                accepted.append(request)
            except UserError as error:
                self._listener.soon(request.player.refuse, request.edit, str(error))
        if accepted:
            history.add((each.edit for each in accepted), with_blast=False)
        return accepted

    def _commit(self, requests: list[Request]) -> None:
        """Save all changes in one write and confirm them, or roll them back if that fails."""
        history = self._world.history
        if history.own == self._store.edits:
            return
        try:
            self._store.save(history.own)
        except UserError as error:
            history.replace(self._store.edits)
            for player, edit in requests:
                self._listener.soon(player.refuse, edit, "the server cannot save it.")
            self._print(f"{error} The edits stay as they were.", is_error=True)
        else:
            self._listener.soon(
                self._room.confirm, history.own, tuple(each.player.number for each in requests)
            )

    def _report(self) -> None:
        for _ in range(len(self._room.news)):
            self._print(self._room.news.popleft())
        if (now := self._console.settings.those_needing("land")) != self._land_settings:
            self._land_settings = now
            self._print("A server opens its land only at start, so that needs a restart.", is_error=True)

    def _print(self, text: str, is_error: bool = False) -> None:
        with suppress(OSError):  # a terminal that has gone does not end the flight
            self._console.print(text, is_error)


class _TrustedLandCommands(LandCommands):
    """Land commands that refuse an untrusted cfg, since a server saves and broadcasts every change."""

    def dig(self, edit: Edit, origin: Origin) -> None:
        _check_trust(origin)
        super().dig(edit, origin)

    def do_undo(self, statement: Statement, edits: str = "1") -> None:
        _check_trust(statement.origin)
        super().do_undo(statement, edits)

    def do_load(self, statement: Statement, name: str) -> None:
        _check_trust(statement.origin)
        super().do_load(statement, name)


def _check_trust(origin: Origin) -> None:
    if not origin.is_trusted:
        raise UserError(
            "a terrain.cfg that is read unasked may not change a server's edits. "
            "If you trust that file, give it with --config."
        )
