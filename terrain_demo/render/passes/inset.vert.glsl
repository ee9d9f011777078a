// The rectangle on screen of an inset picture, such as the minimap.
#include "quad.glsl"

uniform vec2 screen_size;
uniform vec4 box;  // left, top, width and height in pixels

out vec2 uv;

void main() {
    uv = quad_corner();
    gl_Position = vec4(((box.xy + uv * box.zw) / screen_size * 2.0 - 1.0) * vec2(1, -1), 0.0, 1.0);
}
