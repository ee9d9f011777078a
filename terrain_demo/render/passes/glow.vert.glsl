// A square on screen for each glow, dimmed by its probe in the depth mask.
#include "quad.glsl"

uniform vec2 screen_size;
uniform sampler2D depth_mask;

in vec3 disc;  // x, y and radius in pixels
in float kind, probe;
in vec3 colour;

out vec2 in_disc;
flat out vec3 light;
flat out int shape;

void main() {
    float clear = texelFetch(depth_mask, ivec2(probe, 0), 0).r;
    in_disc = quad_corner() * 2.0 - 1.0;
    light = colour * clear;
    shape = int(kind);
    // A hidden glow gets no size, and so costs no pixels.
    gl_Position = vec4((disc.xy + in_disc * disc.z * sign(clear)) / screen_size * 2.0 - 1.0, 0.0, 1.0);
}
