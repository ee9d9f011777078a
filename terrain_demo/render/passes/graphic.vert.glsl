// A rectangle on screen for each word, plate or sprite. One with a probe fades as the world hides that.
#include "quad.glsl"

uniform vec2 screen_size;
uniform sampler2D depth_mask;

in vec4 box;     // left, top, width and height in pixels, from the origin
in vec4 source;  // the same in a word's texels, in pixels from a plate's middle, or in a sprite's 0 to 1
in vec4 colour;  // RGB from 0 to 255, and opacity from 0 to 1
in vec3 edge;
in vec2 origin;
in float kind, opacity, probe;

out vec2 at;
flat out vec4 ink, bounds;
flat out vec3 shape;
flat out int drawn_as;

const int EDGE = 1;

void main() {
    vec2 corner = quad_corner();
    // Half of a probe is enough, or haze and passing branches would dim type that should be read.
    float clear = probe < 0.0 ? 1.0 : texelFetch(depth_mask, ivec2(probe, 0), 0).r;
    float shown = opacity * smoothstep(0.03, 0.5, clear);
    // An edge fades sooner than its ink, or type would turn grey as it faded.
    shown *= colour.a * (int(kind) == EDGE ? sqrt(shown) : 1.0);
    vec2 pixel = origin + box.xy + corner * box.zw * sign(shown);  // what is hidden costs no pixels
    gl_Position = vec4((pixel / screen_size * 2.0 - 1.0) * vec2(1, -1), 0.0, 1.0);
    at = source.xy + corner * source.zw;
    ink = vec4(colour.rgb / 255.0, 1.0) * shown;
    bounds = source;
    shape = edge;
    drawn_as = int(kind);
}
