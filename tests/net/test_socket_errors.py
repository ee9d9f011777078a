import socket

import pytest

from terrain_demo.net.socket_errors import socket_error_text


def test_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as first, pytest.raises(OSError) as caught:
        socket.create_server(first.getsockname())
    assert socket_error_text(caught.value) == "Address already in use"


def test_a_winsock_error_keeps_its_words():
    error = OSError(10048, "Each address is used once. (while attempting to bind on address ('::1', 9))")
    assert socket_error_text(error) == "Each address is used once"
