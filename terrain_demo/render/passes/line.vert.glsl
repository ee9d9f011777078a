// An end of a debug line, in metres from the eye.
#include "frame.glsl"

in vec3 position, colour;
flat out vec3 ink;

void main() {
    gl_Position = clip_matrix * vec4(position, 1.0);
    ink = colour;
}
