"""Land that is made from a world file: noise, then markers, then protected regions."""
