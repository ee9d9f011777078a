"""A server's host and port, as users type them."""

import ipaddress
import re
import socket
from typing import NamedTuple

from terrain_demo.base.errors import UserError

LOOPBACK, DEFAULT_PORT = "127.0.0.1", 27600
_FORM = re.compile(
    r"(?:wss?://)?(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<host>[\w.-]*))(?::(?P<port>\d{1,5}))?/?", re.IGNORECASE
)


class Address(NamedTuple):
    """A host name or IP address, and a TCP port."""

    host: str
    port: int

    @classmethod
    def of(cls, text: str) -> "Address":
        """Parse HOST:PORT. The error does not quote the text, which may be a misplaced password."""
        text = text.strip()
        match = _FORM.fullmatch(f":{text}" if text.isdecimal() else text)
        if not text or not match or int(match["port"] or 0) > 65535:
            raise UserError(
                f"an address is HOST:PORT, such as {LOOPBACK}:{DEFAULT_PORT} or [::1]:{DEFAULT_PORT}, "
                "with a port up to 65535."
            )
        return cls(match["six"] or match["host"] or LOOPBACK, int(match["port"] or DEFAULT_PORT))

    def resolved(self) -> "Address":
        """Return the numeric address, IPv4 if there is one, so that what is checked is what is bound."""
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise UserError(f"{self}: no such host is known.") from None
        return Address(str(min(found, key=lambda each: each[0])[4][0]), self.port)

    @property
    def is_loopback(self) -> bool:
        """Whether only this machine can reach it. The address must be resolved."""
        return ipaddress.ip_address(self.host).is_loopback

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
