"""Drawing a DrawList with OpenGL 3.3 core."""
