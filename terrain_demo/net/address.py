"""Where a server is."""

import ipaddress
import re
import socket
from typing import NamedTuple

from terrain_demo.errors import UserError

LOOPBACK, DEFAULT_PORT = "127.0.0.1", 27600
_FORM = re.compile(
    r"(?:wss?://)?(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<host>[\w.-]*))(?::(?P<port>\d{1,5}))?/?", re.IGNORECASE
)


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def of(cls, text: str) -> "Address":
        """The complaint leaves the text out, since it may be a password in the wrong place."""
        text = text.strip()
        match = _FORM.fullmatch(f":{text}" if text.isdecimal() else text)
        if not text or not match or int(match["port"] or 0) > 65535:
            raise UserError(
                f"an address is HOST:PORT, such as {LOOPBACK}:{DEFAULT_PORT} or [::1]:{DEFAULT_PORT}, "
                "with a port up to 65535."
            )
        return cls(match["six"] or match["host"] or LOOPBACK, int(match["port"] or DEFAULT_PORT))

    def resolved(self) -> "Address":
        """In figures, so that what is judged to be loopback is just what is bound. IPv4 comes first."""
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise UserError(f"{self}: no such host is known.") from None
        return Address(str(min(found, key=lambda each: each[0])[4][0]), self.port)

    @property
    def is_loopback(self) -> bool:
        """Of a resolved address."""
        return ipaddress.ip_address(self.host).is_loopback

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
