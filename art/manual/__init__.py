"""The pictures of the README and the manual. `python -m art.manual` renders them."""
