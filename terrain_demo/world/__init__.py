"""What stands on the land and flies over it."""
