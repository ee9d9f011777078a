"""The command line: one small function for each command, which wires the other packages together.

Start with `main` here. `arguments.py` lists the commands and the modules that hold them. Only this package
may change the state of the whole process, such as its signal handlers.
"""

import logging
import signal
import sys
import warnings

from PIL import Image

from terrain_demo.base.errors import UserError, say
from terrain_demo.base.memory import tune_malloc
from terrain_demo.camera.unsaved_work import recover
from terrain_demo.cli.arguments import console_from, parse
from terrain_demo.cli.given_files import check_given_files
from terrain_demo.world.places import choose_land

_COMMANDS_THAT_DRAW = ("fly", "shot", "video", "bench")


def main(words: list[str] | None = None) -> int:
    """Run one command, and return its exit status: 0, 2 for bad input, or 130 if it was interrupted."""
    _set_up_process()
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        for text in recover() if arguments.command != "fly" else ():  # the window shows these itself
            say(text)
        console = console_from(arguments)
        if hasattr(arguments, "land"):
            arguments.land = choose_land(arguments.land, arguments.place, arguments.radius, console.settings)
        check_given_files(arguments, console.settings)
        if arguments.command in _COMMANDS_THAT_DRAW:
            tune_malloc()
        arguments.run(arguments, console)
    except UserError as error:
        say(str(error))
        return 2
    except OSError as error:  # such as a name that is too long, or a folder that may not be looked in
        say(f"{error.filename}: {error.strerror}." if error.filename else error)
        return 2
    except MemoryError:
        say("there is not enough memory. Close other programs, or give smaller files or a smaller --size.")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _set_up_process() -> None:
    """Set signal handlers and silence two libraries, which a program that imports us would not want."""
    # A kill, or closing the terminal, then tidies up as Ctrl-C does. Under nohup SIGHUP stays ignored.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)  # Ctrl+Break
    elif signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # its line about a binary file names no file
    warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # our limit is above Pillow's warning
