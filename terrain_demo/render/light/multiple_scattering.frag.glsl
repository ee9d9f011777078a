// The table of light that has been scattered twice or more. Each order is taken to be the same fraction of
// the one before, so they sum as a geometric series.
#define ISOTROPIC
#include "atmosphere.glsl"

in vec2 uv;
out vec4 pixel;

const int RAYS = 32;
const float GROUND_ALBEDO = 0.2;

void main() {
    float height = uv.y * uv.y * TOP, rise = (2.0 * uv.x - 1.0) * abs(2.0 * uv.x - 1.0);
    vec3 to_sun = vec3(sqrt(1.0 - rise * rise), 0.0, rise), second = vec3(0.0), fraction = vec3(0.0);
    for (int number = 0; number < RAYS; number++) {
        Gathered ray = march(height, spiral(number, RAYS, -1.0), to_sun, 12);
        vec3 ground = GROUND_ALBEDO * max(ray.sun_rise, 0.0) * sun_through_air(0.0, ray.sun_rise);
        second += ray.radiance + float(ray.meets_ground) * ray.transmittance * ground;
        fraction += ray.scattering;
    }
    pixel = vec4(second / (float(RAYS) - fraction), 1.0);
}
