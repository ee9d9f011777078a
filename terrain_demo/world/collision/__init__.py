"""What is solid, and what runs into it: the camera, shots, decals and lights."""
