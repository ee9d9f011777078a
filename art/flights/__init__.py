"""The six built-in paths: routes.py says where they go, and pilot.py how they are flown."""
