"""Arguments in, parts wired together: one small function for each command."""

import signal
import sys

from terrain_demo.cli.arguments import console_from, parse
from terrain_demo.errors import UserError, say


def main(words: list[str] | None = None) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a kill tidies up as Ctrl-C does
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        arguments.run(arguments, console_from(arguments))
    except UserError as error:
        say(str(error))
        return 2
    except OSError as error:  # such as a name that is too long, or a folder that may not be looked in
        say(f"{error.filename}: {error.strerror}." if error.filename else error)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
