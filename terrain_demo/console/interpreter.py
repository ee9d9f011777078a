"""The interpreter behind the console, cfg files, --exec and key bindings.

People share folders of maps, so a ./terrain.cfg that is read automatically is untrusted: it may not write a
file or use a connection. Each statement carries its trust in its `Origin`, and passes it on to the files that
it runs and the aliases and bindings that it defines.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from terrain_demo.base.errors import UserError, printable, say, suggestion
from terrain_demo.base.folders import as_path
from terrain_demo.base.text_file import read_text
from terrain_demo.console.keys import DEFAULT_BINDINGS, MOTIONS
from terrain_demo.console.land_settings import LandSettings
from terrain_demo.console.script import statements
from terrain_demo.console.table import COMMANDS, Command
from terrain_demo.settings import PER_LAND, SPELLINGS, Settings, Unasked

MAX_DEPTH = 16  # of aliases and files that run one another
MAX_EXPANSIONS, MAX_STATEMENTS = 1000, 100_000  # for one script, in one frame
_NOT_TEXT = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")  # no file's name can hold these
# Windows connects to \\host\share by itself.
_NETWORK_SHARE = re.compile(r"(\w+=|.*[;,]\s*)?([\\/]{2}|[\\/]\?\?)")
_SCROLLBACK = 2000  # lines
_COMMENT_HINT = " After a value, a comment starts with // and not with ;."
_SYNONYMS = {"exit": "quit", "hour": "TIME_OF_DAY", "teleport": "goto"}  # which spelling cannot suggest
_PLACES = {"land": "with a land", "window": "in the window", "shared": "in a shared flight or on its server"}


@dataclass(frozen=True)
class Origin:
    """Where a statement came from, and whether that source is trusted."""

    where: str = ""  # a file and a line, for messages
    folder: Path = Path()  # input files are relative to this
    is_trusted: bool = True
    depth: int = 0  # how many aliases and files it is nested in

    @property
    def source(self) -> str:
        """What a setting that the statement changes keeps as its source."""
        return self.where if self.is_trusted else Unasked(self.where or "terrain.cfg")

    def file(self, name: str) -> Path:
        """Return the path of a file that the statement names."""
        return self.folder / as_path(name).expanduser()


@dataclass(frozen=True)
class Line:
    """The text that an alias or a key runs, and where it was defined."""

    text: str
    origin: Origin = Origin()


@dataclass(frozen=True)
class Statement:
    """One command or setting with its arguments."""

    words: list[str]
    origin: Origin
    follows_another: bool = False  # it comes after a semicolon, so it may have been meant as a comment


@dataclass
class Script:
    """A queue of statements, which `wait` can suspend for some frames."""

    queue: deque[Statement] = field(default_factory=deque)
    frames_to_wait: int = 0
    expansions: int = 0
    is_held: Callable[[], bool] = bool  # it waits for as long as this is true

    def has(self, *commands: str) -> bool:
        return any(statement.words[0].lower() in commands for statement in self.queue)


class ScriptLimitError(UserError):
    """A script has nested or expanded too far. Unlike other errors, this ends the whole script."""


class Console:
    """Runs statements, and holds the aliases, key bindings and scrollback.

    Until `start` is called, commands that need the land or the window are deferred.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lands = LandSettings(settings)
        self.aliases: dict[str, Line] = {}
        self.bindings = {key: Line(text) for key, text in DEFAULT_BINDINGS.items()}
        self.log: deque[tuple[str, bool]] = deque(maxlen=_SCROLLBACK)  # each line, and whether it is an error
        self.on_print: Callable[[str, bool], None] = lambda text, is_error: None
        self.has_quit = False
        self._handlers: dict[str, Callable[..., None]] = {}
        self._deferred: Script | None = Script()
        self.has_frames = False
        self._running = Script()
        self._waiting: list[Script] = []

    @property
    def has_started(self) -> bool:
        return self._deferred is None

    def attach(self, *owners: object) -> None:
        """Register each owner's `do_NAME` methods as the handlers of those commands."""
        for owner in owners:
            self._handlers |= {
                name: getattr(owner, f"do_{name}") for name in COMMANDS if hasattr(owner, f"do_{name}")
            }

    def offers(self, name: str) -> bool:
        """Return whether a command has a handler, or may yet get one."""
        return name in self._handlers or not self.has_started

    def print(self, text: object, is_error: bool = False) -> None:
        """Add text to the scrollback, and print it on the terminal."""
        lines = [printable(line) for line in str(text).split("\n")]
        self.log.extend((line, is_error) for line in lines)
        say("\n".join(lines)) if is_error else print(*lines, sep="\n", flush=True)
        self.on_print("\n".join(lines), is_error)

    def run_script(self, text: str, source: str, origin: Origin = Origin()) -> None:
        """Run a start-up script. The first error is raised, with `source` and its line number."""
        self._run(Script(deque(_parse(text, source, origin))), stop_at_error=True)

    def run_cfg(self, file: Path, is_trusted: bool = True) -> None:
        """Run a cfg file as a start-up script. Its settings serve any flight, so a path's keys come first."""
        origin, asked = Origin(folder=file.parent, is_trusted=is_trusted), self.settings.asked
        self.run_script(read_text(file, allow_pipe=True), str(file), origin)
        self.settings.asked = asked

    def start(self, has_frames: bool = False) -> None:
        """Run the deferred commands. Unless `has_frames` is set, `wait` does nothing from now on."""
        script, self._deferred, self.has_frames = self._deferred, None, has_frames
        if script:
            self._run(script, stop_at_error=True)

    def submit(self, line: Line) -> None:
        """Run a line that was typed or bound to a key. An error is printed, and the rest still runs."""
        try:
            self._run(Script(deque(_parse(line.text, "", line.origin))), stop_at_error=False)
        except UserError as error:
            self.print(error, is_error=True)

    def tick(self) -> None:
        """Resume the scripts whose `wait` is over. Call this once a frame."""
        waiting, self._waiting = self._waiting, []
        for script in waiting:
            script.frames_to_wait, script.expansions = script.frames_to_wait - 1, 0
            self._run(script, stop_at_error=False)

    def insert(self, text: str, source: str, origin: Origin) -> None:
        """Insert an alias's or a file's statements at the front of the running script."""
        script = self._running
        script.expansions += 1
        if origin.depth >= MAX_DEPTH:
            raise ScriptLimitError(
                f"aliases and files run one another more than {MAX_DEPTH} deep. Does one run itself?"
            )
        script.queue.extendleft(list(_parse(text, source, replace(origin, depth=origin.depth + 1)))[::-1])
        if script.expansions > MAX_EXPANSIONS or len(script.queue) > MAX_STATEMENTS:
            raise ScriptLimitError(
                f"that comes to over {MAX_EXPANSIONS:,} aliases and files, or {MAX_STATEMENTS:,} commands."
            )

    def wait(self, frames: int) -> None:
        """Suspend the running script for some frames."""
        script = self._running
        if self.has_frames:
            script.frames_to_wait = frames
            # An alias that waits may run itself again: that is a loop, and costs each frame little.
            script.queue = deque(replace(each, origin=replace(each.origin, depth=0)) for each in script.queue)

    def wait_while(self, is_held: Callable[[], bool]) -> None:
        """Suspend the running script for as long as something is true, while frames go on."""
        self._running.is_held = is_held

    def will_run(self, *commands: str) -> bool:
        """Return whether any of these commands is waiting for `start`."""
        return bool(self._deferred and self._deferred.has(*commands))

    def _run(self, script: Script, stop_at_error: bool) -> None:
        while script.queue and script.frames_to_wait <= 0 and not (self.has_quit or script.is_held()):
            self._running, statement, script.is_held = script, script.queue.popleft(), bool
            try:
                self._execute(statement)
            except (UserError, OSError, RuntimeError) as error:  # RuntimeError is an unknown ~user
                where = statement.origin.where
                cause = str(error)
                if isinstance(error, OSError) and error.filename:
                    cause = f"{error.filename!s:.200}: {error.strerror}."
                located = UserError(f"{where}: {cause}" if where else cause)
                if stop_at_error:
                    raise located from None
                self.print(located, is_error=True)
                if isinstance(error, ScriptLimitError):
                    return
        if script.queue:
            self._waiting.append(script)

    def _execute(self, statement: Statement) -> None:
        """Run a statement as a command, a setting or an alias, whichever its first word names."""
        (name, *words), origin = statement.words, statement.origin
        if not origin.is_trusted and any(map(_NETWORK_SHARE.match, words)):
            raise UserError("a terrain.cfg that is read unasked may not name a file on another machine.")
        if name.lower() in COMMANDS and name.lower() not in self.aliases:
            self._execute_command(COMMANDS[name.lower()], statement)
        elif name.upper() in PER_LAND and self._deferred and self.will_run("open", "place"):
            self._deferred.queue.append(statement)  # it is meant for that land
        elif name.upper() in SPELLINGS:
            self._handlers["set" if words else "help"](statement, name, *words)
        elif alias := self.aliases.get(name.lower()):
            is_trusted = origin.is_trusted and alias.origin.is_trusted
            self.insert(alias.text, "", replace(origin, folder=alias.origin.folder, is_trusted=is_trusted))
        elif name.lower() in MOTIONS:
            raise UserError(f"{name} acts while a key is held, so it must be all that the key is bound to.")
        else:
            hint = suggestion(_SYNONYMS.get(name.lower(), name), [*SPELLINGS, *COMMANDS, *self.aliases])
            hint += _COMMENT_HINT * statement.follows_another
            hint += " A comment starts with // and not with #." * name.startswith("#")
            raise UserError(f"there is no setting or command {name!r:.60}.{hint}")

    def _execute_command(self, command: Command, statement: Statement) -> None:
        """Check a command's arguments and trust, and then run it or defer it."""
        words = statement.words[1:]
        if not command.takes(len(words)):
            hint = _COMMENT_HINT * statement.follows_another
            raise UserError(f"the usage is: {command}.{hint * bool(statement.origin.where)}")
        if command.needs_trust and not statement.origin.is_trusted:
            raise UserError(
                f"`{command.name}` writes a file or uses a connection, which a terrain.cfg that is read "
                "unasked may not. If you trust that file, give it with --config."
            )
        if self._deferred and (command.place != "anywhere" or command.name in ("wait", "quit")):
            self._deferred.queue.append(statement)
            if command.name in ("wait", "quit", "screenshot"):  # what follows these must not overtake them
                self._deferred.queue += self._running.queue
                self._running.queue.clear()
        elif command.name in self._handlers:
            self._handlers[command.name](statement, *words)
        else:
            self.print(f"`{command.name}` works only {_PLACES[command.place]}, and is passed over.", True)


def _parse(text: str, source: str, origin: Origin) -> Iterator[Statement]:
    """Yield the statements of a script, each with its line number in `source`."""
    for number, line in enumerate(text.split("\n"), start=1):
        here = replace(origin, where=f"{source}, line {number}") if source else origin
        try:
            if _NOT_TEXT.search(line):
                raise UserError("that is not text.")
            found = statements(line)
        except UserError as error:
            raise UserError(f"{here.where}: {error}" if source else str(error)) from None
        yield from (Statement(words, here, index > 0) for index, words in enumerate(found))
