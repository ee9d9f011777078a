"""Shared flight: a server, its clients, and the messages between them."""
