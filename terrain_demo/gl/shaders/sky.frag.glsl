#include "frame.glsl"
#include "air.glsl"

uniform sampler2D clouds;

in vec2 uv;
out vec4 pixel;

const float CLOUD_HEIGHT = 3200.0;  // above the eye, however high that is
const float CLOUD_PERIOD = 32768.0;

void main() {
    vec3 direction = normalize(view_forward + view_right * (2.0 * uv.x - 1.0) + view_up * (2.0 * uv.y - 1.0));
    float off_sun = 1.0 - dot(direction, sun);
    vec3 colour = sky_colour(direction) + min(sunlight, 1.0) * 0.00016 / (off_sun + 0.00002);

    // The layer curves down to the horizon, as real ones do.
    vec2 overhead = direction.xy * CLOUD_HEIGHT / (max(direction.z, 0.0) + 0.11);
    vec2 at = (eye_in_clouds + overhead) / CLOUD_PERIOD + seconds * vec2(0.0, 0.0005);
    float fray = texture(clouds, at.yx * 5.0).r - 0.5;
    float density = texture(clouds, at).r + 0.17 * fray - 0.66;
    // Where there is more cloud towards the sun, or further up the sky, this is its shaded side.
    float beyond = texture(clouds, at + 0.008 * (sun.xy - 0.7 * direction.xy)).r - 0.66;
    float bright = clamp(0.9 + 2.4 * (density - beyond) - 2.1 * density + 0.15 * fray, 0.0, 1.0);
    vec3 cloud = sqrt(1.0 - exp(-1.05 * skylight - sunlight * (0.17 + 0.95 * bright * bright)));
    colour = mix(colour, cloud, smoothstep(0.0, 0.16, density) * smoothstep(0.015, 0.2, direction.z));

    // One level of noise hides the bands in so smooth a gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    pixel = vec4(colour + dither / 255.0, 1.0);
}
