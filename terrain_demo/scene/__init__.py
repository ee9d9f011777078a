"""What to draw. Everything here is plain data: no OpenGL."""
