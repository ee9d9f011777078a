"""Shared flight: a server that keeps one list of edits, and players who see each other and chat.

Messages are JSON over a websocket over TLS. Start with `messages.py`, which is the protocol. A player is
`client.py` on the frame thread and `link.py` on a network thread. A server is `server.py` on the console
thread, and `listener.py`, `gate.py` and `room.py` on a network thread. `tls.py` and `password.py` secure it.
"""
