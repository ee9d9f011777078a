"""Lines of text, the one way in: typed, from a cfg file, from --exec or from a key."""
