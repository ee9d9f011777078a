"""The `serve` command, which hosts a shared flight."""

import getpass
import io
import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing, suppress
from pathlib import Path

from terrain_demo.base.atomic_write import check_writable
from terrain_demo.base.errors import UserError, say
from terrain_demo.base.text_file import read_text
from terrain_demo.console.interpreter import Console
from terrain_demo.net.address import DEFAULT_PORT, LOOPBACK, Address
from terrain_demo.net.edit_store import open_edit_store
from terrain_demo.net.listener import Listener
from terrain_demo.net.password import PASSWORD_VARIABLE, Guard
from terrain_demo.net.room import Room
from terrain_demo.net.server import Server
from terrain_demo.net.terminal import typed_lines
from terrain_demo.world.world import open_world

_SHORT_PASSWORD = 12
_SWITCH_SECONDS = 0.0002  # how long the network's thread waits for its turn while edits are read or written


def serve_options(parser: ArgumentParser) -> None:
    """Add the options of `serve` to its parser."""
    parser.allow_abbrev = False  # or `--password WORD` would be taken for a file's name, and printed
    add, usual = parser.add_argument, f"{LOOPBACK}:{DEFAULT_PORT}"
    add("--listen", default=usual, metavar="HOST:PORT", help=f"{usual} if not given; port 0 is any free one")
    add("--edits", type=Path, metavar="FILE", help="where edits are kept; else in your state folder")
    add(
        "--password-file",
        type=Path,
        metavar="FILE",
        help=f"its first line; else {PASSWORD_VARIABLE}, or a prompt",
    )


def serve(arguments: Namespace, console: Console) -> None:
    """Open the land and its edits, and serve them until `quit` or a signal."""
    address = Address.of(arguments.listen).resolved()
    guard = _guard(address, arguments.password_file)
    world = open_world(arguments.land, console.settings)
    if arguments.edits:  # a file that holds anything but edits is refused when it is read
        check_writable(arguments.edits)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # chat may have letters that the terminal lacks
    sys.setswitchinterval(_SWITCH_SECONDS)
    with (
        suppress(KeyboardInterrupt),
        open_edit_store(arguments.edits, world) as store,
        closing(Listener(Room(world, store.edits, guard), address)) as listener,
    ):
        server = Server(console, world, store, listener)
        console.print(f"Listening on {listener.address}")
        console.print(f"Serving {world.name}, {'with a' if guard else 'with no'} password.")
        console.print(f"Edits are kept in {store.file}, which has {len(store.edits):,}.")
        server.run(typed_lines())


def _guard(address: Address, file: Path | None) -> Guard | None:
    """Find the password in the file, the environment or a prompt. Only loopback may go without one."""
    password = os.environ.get(PASSWORD_VARIABLE, "")
    if file:
        password = read_text(file, allow_pipe=True).split("\n")[0].strip()
    if file and not password:
        raise UserError(f"{file}: has no password on its first line.")
    if not (password or address.is_loopback) and sys.stdin and sys.stdin.isatty():
        password = _typed_password()
    if not (password.strip() or address.is_loopback):
        raise UserError(
            f"{address} can be reached from other machines, so it needs a password. "
            f"Set {PASSWORD_VARIABLE}, or give --password-file."
        )
    if 0 < len(password) < _SHORT_PASSWORD:
        say(f"Someone who poses as the server could crack a password of under {_SHORT_PASSWORD} characters.")
    return Guard(password) if password else None


def _typed_password() -> str:
    """Ask for a password at the terminal. Spaces at its ends are dropped, as they are in a file."""
    try:
        return getpass.getpass("A password for players: ").strip()
    except EOFError:
        print(file=sys.stderr)  # the prompt's line is still open
        return ""
    except UnicodeDecodeError:
        print(file=sys.stderr)
        raise UserError("that is not text in this terminal's encoding. Give --password-file.") from None
