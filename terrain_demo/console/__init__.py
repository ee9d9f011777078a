"""Lines of text that change settings: cfg files and --exec."""
