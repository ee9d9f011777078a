// A copy of the picture's nearness. With COLOUR it has the picture too, for water to reflect.
#include "world_depth.glsl"

uniform sampler2D base_texture;

in vec2 uv;
out vec4 pixel;

void main() {
    pixel = vec4(nearness_at(ivec2(uv * vec2(DEPTH_SIZE))));
#ifdef COLOUR
    pixel.rgb = min(textureLod(base_texture, uv, 0.0).rgb, 6.0);  // water makes its own glitter of the sun
#endif
}
