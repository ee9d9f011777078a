#include "frame.glsl"
#include "air.glsl"

in vec2 uv;
out vec4 pixel;

void main() {
    vec3 direction = normalize(view_forward + view_right * (2.0 * uv.x - 1.0) + view_up * (2.0 * uv.y - 1.0));
    float off_sun = 1.0 - dot(direction, sun);
    vec3 colour = sky_colour(direction) + min(sunlight, 1.0) * 0.0001 / (off_sun + 0.00002);
    // One level of noise hides the bands in so smooth a gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    pixel = vec4(colour + dither / 255.0, 1.0);
}
