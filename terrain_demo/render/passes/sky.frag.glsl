// The sky: its gradient, the sun's disc and the clouds.
#include "frame.glsl"
#include "fog.glsl"
#include "clouds.glsl"

in vec2 uv;
out vec4 pixel;

void main() {
    vec3 direction = normalize(view_forward + view_right * (2.0 * uv.x - 1.0) + view_up * (2.0 * uv.y - 1.0));
    float off_sun = 1.0 - dot(direction, sun);
    vec3 colour = sky_colour(direction) + min(sunlight, 1.0) * 0.00016 / (off_sun + 0.00002);

    vec2 at = cloud_place(direction);
    float fray = texture(clouds, at.yx * 5.0).r - 0.5;
    float density = texture(clouds, at).r + 0.17 * fray - CLEAR_SKY;
    // Where there is more cloud towards the sun, or further up the sky, this is its shaded side.
    float beyond = texture(clouds, at + 0.008 * (sun.xy - 0.7 * direction.xy)).r - CLEAR_SKY;
    float bright = clamp(0.9 + 2.4 * (density - beyond) - 2.1 * density + 0.15 * fray, 0.0, 1.0);
    vec3 cloud = sqrt(1.0 - exp(-1.05 * skylight - sunlight * (0.17 + 0.95 * bright * bright)));
    colour = mix(colour, cloud, cloud_cover(direction, density));

    // Dithering by one 8-bit step hides the bands in the gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    pixel = vec4(colour + dither / 255.0, 1.0);
}
