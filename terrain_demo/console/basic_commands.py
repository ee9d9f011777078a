"""The commands that need only the console and the settings."""

from dataclasses import replace
from pathlib import Path

from terrain_demo.base.errors import UserError
from terrain_demo.base.setting_kinds import Bearing, Choice, Files, Hour, Range, Text
from terrain_demo.base.text_file import read_text
from terrain_demo.console import reference
from terrain_demo.console.interpreter import Console, Line, Origin, Statement
from terrain_demo.console.keys import key_named
from terrain_demo.console.land_settings import parse_land
from terrain_demo.console.saved_config import write_config
from terrain_demo.console.script import count, joined, name_and_overwrite
from terrain_demo.console.table import COMMANDS
from terrain_demo.settings import DECLARED, SPELLINGS, Settings, canonical

_INTRODUCTION = """Type a setting's name to see it, and a name and a value to change it: FOV 75
`cmdlist` lists the commands, `cvarlist` the settings, and `help NAME` explains one.
Tab completes. Up and Down recall lines, Page Up and Page Down scroll, and Ctrl+V pastes."""


def new_console(settings: Settings) -> Console:
    """Return a console that has the basic commands. Other commands are attached later."""
    console = Console(settings)
    console.attach(BasicCommands(console))
    return console


class BasicCommands:
    """The handlers for help, settings, aliases, key bindings and cfg files. `table.py` describes each."""

    def __init__(self, console: Console) -> None:
        self._console, self._settings, self._print = console, console.settings, console.print

    def do_help(self, _: Statement, name: str = "") -> None:
        if name.lower() in COMMANDS:
            self._print(f"{COMMANDS[name.lower()]}\n  {COMMANDS[name.lower()].help}.")
        else:
            self._print(reference.explanation(canonical(name), self._settings) if name else _INTRODUCTION)

    def do_cmdlist(self, _: Statement, text: str = "") -> None:
        offered = (each for name, each in sorted(COMMANDS.items()) if self._console.offers(name))
        self._list([f"{each!s:<32}{each.help}" for each in offered], text)

    def do_cvarlist(self, _: Statement, text: str = "") -> None:
        now, usual = self._settings.written(), Settings().written()
        marks = {name: " *"[now[name] != usual[name]] for name in now}
        self._list(
            [
                f"{marks[name]} {name:<24}{now[name]:<15}{DECLARED[name].metadata['help']}"
                for name in sorted(now)
            ],
            text,
        )

    def do_set(self, statement: Statement, name: str, *values: str) -> None:
        declared = DECLARED[canonical(name)].metadata
        if values and isinstance(declared["kind"], Bearing | Hour | Range | Text):  # such as 6:30 pm
            values = (" ".join(values),)
        if values and isinstance(declared["kind"], Files):
            values = (";".join(values),)
        if len(values) != 1:
            allowed = declared["kind"].allowed
            raise UserError(f"{name.upper()} needs one value, and has {len(values)}. It takes {allowed}.")
        self._settings.set(name, values[0], statement.origin.folder, statement.origin.source)
        if declared["remakes"] == "program" and self._console.has_started:
            self._print(
                f"{name.upper()} is read only at start, so it needs a restart. Put it in terrain.cfg."
            )

    def do_toggle(self, statement: Statement, name: str, *values: str) -> None:
        key = canonical(name)
        kind = DECLARED[key].metadata["kind"]
        if not values and not isinstance(kind, Choice):
            raise UserError(f"{key} is not a switch. Give the values to go through: toggle {key} A B")
        texts, meanings = values or kind.options, []
        for text in texts:
            (trial := Settings()).set(key, text, statement.origin.folder)
            meanings.append(trial.listing()[key])
        now = self._settings.listing()[key]
        self.do_set(statement, key, texts[(meanings.index(now) + 1) % len(texts) if now in meanings else 0])

    def do_reset(self, statement: Statement, name: str) -> None:
        for key in DECLARED if name.lower() == "all" else [canonical(name)]:
            self._settings.reset(key, statement.origin.source)

    def do_landset(self, statement: Statement, *words: str) -> None:
        names, values = parse_land(words, statement.origin.folder, statement.origin.source)
        if not values:
            raise UserError("give a setting too, as in: landset rome.tif CELL_SIZE=2")
        self._console.lands.assign([statement.origin.file(name) for name in names], values)

    def do_echo(self, _: Statement, *words: str) -> None:
        self._print(" ".join(words))

    def do_exec(self, statement: Statement, name: str) -> None:
        file = statement.origin.file(name)
        file = file if file.suffix or file.exists() else Path(f"{file}.cfg")
        self._console.insert(read_text(file), str(file), replace(statement.origin, folder=file.parent))

    def do_wait(self, _: Statement, frames: str = "1") -> None:
        self._console.wait(count(frames, "FRAMES"))

    def do_alias(self, statement: Statement, name: str = "", *words: str) -> None:
        is_command = name.lower() in COMMANDS and not COMMANDS[name.lower()].yields_to_alias
        if words and (is_command or name.upper() in SPELLINGS or not name.isidentifier()):
            raise UserError(
                f"an alias cannot be called {name!r:.60}. Take a new word, of letters, digits and _."
            )
        self._define(self._console.aliases, name.lower(), words, statement.origin)

    def do_unalias(self, _: Statement, name: str) -> None:
        if not self._console.aliases.pop(name.lower(), None):
            raise UserError(f"there is no alias {name!r:.60}.")

    def do_bind(self, statement: Statement, key: str = "", *words: str) -> None:
        self._define(self._console.bindings, key and key_named(key), words, statement.origin)

    def do_unbind(self, _: Statement, key: str) -> None:
        self._console.bindings.pop(key_named(key), None)

    def do_writeconfig(self, _: Statement, *words: str) -> None:
        name, overwrite = name_and_overwrite(words)
        name = name or "terrain.cfg"
        file = Origin().file(name if Path(name).suffix else f"{name}.cfg")
        write_config(self._console, file, overwrite)
        self._print(f"Saved {file.resolve()}")

    def do_noclip(self, _: Statement) -> None:
        self._settings.collide = not self._settings.collide
        if self._console.has_started:
            self._print(f"Collisions are {'on' if self._settings.collide else 'off'}.")

    def do_quit(self, _: Statement) -> None:
        self._console.has_quit = True

    def _list(self, lines: list[str], text: str) -> None:
        """Print the lines that contain `text`, in any letter case."""
        self._print("\n".join(line for line in lines if text.lower() in line.lower()) or "There are none.")

    def _define(self, table: dict[str, Line], name: str, words: tuple[str, ...], origin: Origin) -> None:
        """Define an alias or a binding or, given no words, print the existing ones."""
        text = words[0] if len(words) == 1 else joined(words)
        if not words:
            self._list([f"{each:<14}{line.text}" for each, line in table.items() if name in ("", each)], "")
        elif name not in table or table[name].text != text or origin.is_trusted:
            table[name] = Line(text, Origin(folder=origin.folder, is_trusted=origin.is_trusted))
