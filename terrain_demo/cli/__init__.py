"""Arguments in, parts wired together: one small function for each command."""

import signal
import sys

from terrain_demo.base.errors import UserError, say
from terrain_demo.camera.unsaved_work import recover
from terrain_demo.cli.arguments import console_from, parse
from terrain_demo.cli.given_files import check_given_files


def main(words: list[str] | None = None) -> int:
    # So that a kill, or closing the terminal, tidies up as Ctrl-C does. Under nohup it stays ignored.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)  # Ctrl+Break
    elif signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        for text in recover() if arguments.command != "fly" else ():  # the window shows these itself
            say(text)
        console = console_from(arguments)
        check_given_files(arguments, console.settings)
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
