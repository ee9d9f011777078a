"""Every command, declared once. Variables are the settings, in settings.py.

A command is carried out by the method `do_NAME` of whatever is attached to the console. That takes a
Statement, and then the words that its usage names: [IN BRACKETS] if optional, and with ... if any number.
"""

from dataclasses import dataclass
from typing import Literal

Place = Literal["anywhere", "land", "window", "shared"]


@dataclass(frozen=True)
class Command:
    name: str
    usage: str
    help: str
    place: Place = "anywhere"
    reaches_out: bool = False  # writes a file or uses a connection, which an unasked cfg may not

    def takes(self, count: int) -> bool:
        words = self.usage.split()
        least = sum(not word.startswith("[") for word in words)
        return count >= least and (count <= len(words) or "..." in self.usage)

    def __str__(self) -> str:
        return f"{self.name} {self.usage}".strip()


_ALL = (
    Command("help", "[NAME]", "Explain the console, a command or a setting"),
    Command("cmdlist", "[TEXT]", "List the commands, or those that mention TEXT"),
    Command("cvarlist", "[TEXT]", "List the settings, or those that mention TEXT. * marks a changed one"),
    Command("set", "SETTING VALUE", "Change a setting. The word `set` may be left out"),
    Command("toggle", "SETTING [VALUE...]", "Go on to a setting's next value, or to the next of these"),
    Command("reset", "SETTING", "Put a setting back to its default; `reset all` does every one"),
    Command(
        "landset", "[LAND...] SETTING=VALUE...", "Give one land a setting, such as CELL_SIZE, of its own"
    ),
    Command("echo", "[TEXT...]", "Print the text"),
    Command("exec", "FILE", "Run a cfg file"),
    Command("wait", "[FRAMES]", "Hold the rest of the script for a frame, or for so many"),
    Command("alias", "[NAME] [COMMANDS...]", "Give a name to a line of commands, or show such names"),
    Command("unalias", "NAME", "Forget an alias"),
    Command("bind", "[KEY] [COMMANDS...]", "Have a key run a line of commands, or show what keys do"),
    Command("unbind", "KEY", "Have a key do nothing"),
    Command(
        "writeconfig", "[FILE] [overwrite]", "Save the changed settings, keys and aliases", reaches_out=True
    ),
    Command("noclip", "", "Turn collisions off, or on again"),
    Command("quit", "", "End the program"),
    Command("crater", "X Y RADIUS DEPTH", "Dig a crater", "land"),
    Command("raise", "X Y RADIUS HEIGHT", "Raise a hill, or with a negative HEIGHT sink a hollow", "land"),
    Command("flatten", "X Y RADIUS [HEIGHT]", "Level the ground, at HEIGHT or as it is at X Y", "land"),
    Command("undo", "[COUNT]", "Take back the last edit, or the last so many", "land"),
    Command("save", "[FILE] [overwrite]", "Save the edits", "land", reaches_out=True),
    Command("load", "FILE", "Put saved edits in place of the present ones", "land"),
    Command("fire", "", "Shoot at the point under the crosshair", "window"),
    Command("free", "", "Take the controls", "window"),
    Command("goto", "X Y [Z] [HEADING] [PITCH]", "Move there. X Y may be a latitude and longitude", "window"),
    Command("play", "[FILE]", "Fly a path from its start; with no FILE, the one that is loaded", "window"),
    Command("tour", "", "Fly the land's default path", "window"),
    Command("record", "FILE [overwrite]", "Record your flight and your craters as a path", "window", True),
    Command("key", "[SECONDS]", "While recording: mark this view as a key, SECONDS after the last", "window"),
    Command("stop", "[FILE]", "End the recording and save it", "window", reaches_out=True),
    Command("open", "LAND... [SETTING=VALUE...]", "Fly over another world file or map", "window"),
    Command("screenshot", "[FILE]", "Save the picture, and print a --camera for `shot`", "window", True),
    Command("textures", "", "List each texture's level, size and age", "window"),
    Command("toggleconsole", "", "Open or close the console", "window"),
    Command("clear", "", "Empty the console", "window"),
    Command("showkeys", "", "Show or hide the keys", "window"),
    Command("freemouse", "", "Let go of the mouse", "window"),
    Command("timedemo", "[FILE] [FRAMES]", "Time a path as a fixed set of frames, and report", "window"),
    Command("connect", "HOST:PORT [PASSWORD]", "Join a shared flight", "shared", reaches_out=True),
    Command("disconnect", "", "Leave it, and fly on alone", "shared"),
    Command("say", "TEXT...", "Say something to everyone", "shared", reaches_out=True),
    Command("status", "", "List who is flying", "shared"),
    Command(
        "kick", "PLAYER", "On a server: send someone away, by name or number", "shared", reaches_out=True
    ),
)
COMMANDS = {command.name: command for command in _ALL}
