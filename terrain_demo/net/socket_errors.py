"""The system's own words for a socket's error."""


def socket_error_text(error: OSError) -> str:
    """Return the cause with no full stop, and without the address that `socket.create_server` appends.

    `os.strerror` will not do, because on Windows it does not know Winsock's codes.
    """
    return (error.strerror or str(error)).partition(" (while attempting")[0].rstrip(". ")
