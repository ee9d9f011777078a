"""What is drawn flat over the picture, as plain data."""
