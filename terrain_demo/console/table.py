"""The table of console commands. The console's variables are the settings, in setting_table.py.

A command's handler is the method `do_NAME` of an object that is attached to the console. It takes a
Statement, and then the words that the usage names: [IN BRACKETS] if optional, and with ... if repeated.
"""

from dataclasses import dataclass
from typing import Literal

Place = Literal["anywhere", "land", "window", "shared"]


@dataclass(frozen=True)
class Command:
    """A command's name, arguments and help, and the place that it needs in order to run."""

    name: str
    usage: str
    help: str
    place: Place = "anywhere"
    needs_trust: bool = False  # it writes a file or uses a connection
    yields_to_alias: bool = False  # it is newer than users' cfg files, which may have an alias of its name

    def takes(self, count: int) -> bool:
        """Return whether the usage allows this many arguments."""
        words = self.usage.split()
        required = sum(not word.startswith("[") for word in words)
        return count >= required and (count <= len(words) or "..." in self.usage)

    def __str__(self) -> str:
        return f"{self.name} {self.usage}".strip()


_ALL = (
    Command("help", "[NAME]", "Explain the console, a command or a setting"),
    Command("cmdlist", "[TEXT]", "List the commands, or those that mention TEXT"),
    Command("cvarlist", "[TEXT]", "List the settings, or those that mention TEXT. * marks a changed one"),
    Command("set", "SETTING VALUE", "Change a setting. The word `set` may be left out"),
    Command("toggle", "SETTING [VALUE...]", "Change a setting to its next value, or to the next VALUE"),
    Command("reset", "SETTING", "Restore a setting's default. `reset all` restores them all"),
    Command(
        "landset", "[LAND...] SETTING=VALUE...", "Change a setting, such as CELL_SIZE, for one land only"
    ),
    Command("echo", "[TEXT...]", "Print the text"),
    Command("exec", "FILE", "Run a cfg file"),
    Command("wait", "[FRAMES]", "Pause the script for one frame, or for FRAMES"),
    Command("alias", "[NAME] [COMMANDS...]", "Name a line of commands, or list the aliases"),
    Command("unalias", "NAME", "Remove an alias"),
    Command("bind", "[KEY] [COMMANDS...]", "Bind a key to a line of commands, or list the bindings"),
    Command("unbind", "KEY", "Remove a key's binding"),
    Command(
        "writeconfig", "[FILE] [overwrite]", "Save the changed settings, keys and aliases", needs_trust=True
    ),
    Command("noclip", "", "Turn collisions off, or on again"),
    Command("quit", "", "End the program"),
    Command("crater", "X Y RADIUS DEPTH", "Dig a crater", "land"),
    Command("raise", "X Y RADIUS HEIGHT", "Raise a hill. A negative HEIGHT makes a hollow", "land"),
    Command("flatten", "X Y RADIUS [HEIGHT]", "Level the ground to HEIGHT, or to its height at X Y", "land"),
    Command("undo", "[COUNT]", "Undo the last edit, or the last COUNT edits", "land"),
    Command("save", "[FILE] [overwrite]", "Save the edits", "land", needs_trust=True),
    Command("load", "FILE", "Replace the current edits with saved ones", "land"),
    Command("fire", "", "Shoot at the point under the crosshair", "window"),
    Command("free", "", "Take the controls", "window"),
    Command("walk", "", "Come down to the ground, and go on foot", "window", yields_to_alias=True),
    Command("fly", "", "Take off, and fly freely", "window", yields_to_alias=True),
    Command(
        "goto", "X Y [Z] [HEADING] [PITCH]", "Move the camera. X Y may be latitude and longitude", "window"
    ),
    Command("play", "[FILE]", "Fly a path from its start; by default the current path", "window"),
    Command("tour", "", "Fly the land's default path", "window"),
    Command("record", "FILE [overwrite]", "Record your flight and your craters as a path", "window", True),
    Command("key", "[SECONDS]", "While recording, add this view as a key, SECONDS after the last", "window"),
    Command("stop", "[FILE]", "End the recording and save it", "window", needs_trust=True),
    Command(
        "open",
        "[LAND...] [SETTING=VALUE...]",
        "Fly over a world file or a map; by default the built-in world",
        "window",
    ),
    Command(
        "place",
        "NAME... [radius=KM] [SETTING=VALUE...]",
        "Download a place, by name or as LAT,LON, and fly over it",
        "window",
        needs_trust=True,
        yields_to_alias=True,
    ),
    Command("screenshot", "[FILE]", "Save the picture, and print its --camera for `shot`", "window", True),
    Command("textures", "", "List each texture's level, size and age", "window"),
    Command("menu", "", "Open or close the menu", "window"),
    Command("toggleconsole", "", "Open or close the console", "window"),
    Command("clear", "", "Clear the console", "window"),
    Command("showkeys", "", "Show or hide the list of keys", "window"),
    Command("freemouse", "", "Release the mouse, and hide the list of keys", "window"),
    Command("timedemo", "[FILE] [FRAMES]", "Time a fixed set of frames along a path", "window"),
    Command("connect", "HOST:PORT [PASSWORD]", "Join a shared flight", "shared", needs_trust=True),
    Command("disconnect", "", "Leave the shared flight, and fly on alone", "shared"),
    Command("say", "TEXT...", "Send a line of chat to every player", "shared", needs_trust=True),
    Command("status", "", "List the players", "shared"),
    Command(
        "kick", "PLAYER", "On a server, disconnect a player by name or number", "shared", needs_trust=True
    ),
)
COMMANDS = {command.name: command for command in _ALL}
