"""The shipped module: its tunes, arrangement and synthesised instruments, and the file that holds them."""
