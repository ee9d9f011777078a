// Works out the Daylight uniform block, one member to a pixel. All its light is already exposed.
#include "frame.glsl"
#include "atmosphere.glsl"

uniform float height;  // of the eye, in kilometres

out vec4 pixel;

const int RAYS = 24;
const float LOW = 0.25;  // kilometres up
const vec3 WHITE_BALANCE = vec3(0.97, 1.0, 1.1);
// The moon and stars are some ten times too bright, so that night follows the blue hour without a gap.
const vec3 MOONLIGHT = vec3(0.75, 0.9, 1.15) * 6e-5, STARLIGHT = vec3(0.5, 0.72, 1.3) * 2.2e-6;

vec3 key_at(float height) {
    if (key == sun) return sun_through_air(height, sun.z);
    return MOONLIGHT * moon_power * sqrt(sun_through_air(height, moon.z)) * smoothstep(0.07, 0.12, -sun.z);
}

void main() {
    vec3 night = STARLIGHT + MOONLIGHT * vec3(0.2, 0.25, 0.3) * moon_power * smoothstep(-0.1, 0.25, moon.z);
    vec3 to_sun = vec3(length(sun.xy), 0.0, sun.z), sky = vec3(0.0), tilt = vec3(0.0);
    for (int number = 0; number < RAYS; number++) {
        vec3 ray = spiral(number, RAYS, 0.0);
        Gathered sum = march(LOW, ray, to_sun, 12);
        vec3 radiance = (sum.radiance + night * sum.scattering) / float(RAYS);
        sky += radiance * (0.4 + 1.2 * ray.z);
        tilt += radiance * ray.x;
    }
    // Scattered clouds whiten the sky's light. It is raised, as an eye raises what it finds in shadow.
    vec3 low = key_at(LOW), high = key_at(KEY_HIGH / 1000.0);
    vec3 clear = 1.7 * mix(sky, vec3(luminance(sky)), 0.22) + 0.06 * high * cloud_cover * (max(key.z, 0.0) + 0.1);
    vec3 on_deck = high * (max(key.z, 0.0) + 0.03) + 1.2 * sky;
    vec3 grey = mix(on_deck, luminance(on_deck) * vec3(0.93, 1.0, 1.08), 0.8 - 0.45 * darkness) * mix(0.5, 0.2, gloom);
    vec3 ambient = mix(clear, grey, overcast);

    // Exposure follows the light, but not all the way, so that dusk is dim and night is dimmer.
    float covered = overcast * (1.0 - smoothstep(cloud_base, cloud_top, height * 1000.0 + floor_height));
    vec3 direct = key_at(min(LOW + height, 8.0)) * (0.27 + 0.7 * max(key.z, 0.0));
    float level = luminance(mix(direct + clear, grey, covered)) + 7e-6;
    float mood = pow(level / 0.5, 0.085) * mix(1.0, 0.52, smoothstep(-0.14, 0.04, -sun.z)) * (1.0 - 0.25 * starlight);
    mood *= 1.0 - covered * (0.3 + 0.25 * gloom) * (1.0 - 0.6 * darkness);  // a grey day is dull
    mood *= 1.0 - 0.3 * (overcast - covered);  // and the top of a deck is dazzling
    vec3 gain = WHITE_BALANCE * exp2(exposure_bias) * 1.3 * mood / level;

    // Three wavelengths overstate the red that skims the ozone layer, which would turn the blue hour purple.
    gain *= mix(vec3(1.0), vec3(0.66, 1.04, 1.0),
        smoothstep(0.0, 0.08, -sun.z) * (1.0 - smoothstep(0.1, 0.17, -sun.z)));

    int member = int(gl_FragCoord.x);
    vec3 light = vec3(1.0);
    if (member == AT_KEY_LOW) light = low;
    if (member == AT_KEY_HIGH) light = high;
    if (member == AT_SKY_LIGHT) light = ambient;
    if (member == AT_SKY_TILT) light = 1.3 * tilt * (1.0 - overcast);
    if (member == AT_OPEN_SKY_LIGHT) light = clear;
    if (member == AT_LAND_LIGHT) light = low * max(key.z, 0.0) * (1.0 - overcast) + ambient;
    if (member == AT_HAZE_KEY) light = key_at(1.0) * (1.0 - overcast);
    if (member == AT_HAZE_AMBIENT) light = mix(scattered_again(1.0, sun.z) + 0.25 * sky + night, 0.68 * grey, overcast);
    if (member == AT_NIGHT_GLOW) light = night;
    pixel = vec4(light * gain, 1.0);
}
