"""What models.py needs to know about each kind of model file."""
