// The table of what is seen in every direction with no land and no clouds: the sky, and the planet below it.
#include "frame.glsl"
#include "daylight.glsl"
#include "atmosphere.glsl"

uniform float height;  // kilometres
uniform bool is_sea;  // beyond the land
uniform float mist;  // from 0 to 1: how much of that is hidden

in vec2 uv;
out vec4 pixel;

const vec3 PLAIN = vec3(0.075, 0.1, 0.06), SEA = vec3(0.008, 0.03, 0.048);  // albedos

void main() {
    // This is the inverse of the mapping in backdrop.glsl.
    float dip = dip_at(height), above = (2.0 * uv.y - 1.0) * abs(2.0 * uv.y - 1.0);
    above *= above < 0.0 ? pow(0.006, mist) : 1.0;  // in mist, all below the horizon looks as far off as that
    float rise = clamp(above * (1.0 + dip) - dip, -1.0, 1.0), turn = 2.0 * asin(uv.x);
    vec3 ray = vec3(vec2(cos(turn), sin(turn)) * sqrt(1.0 - rise * rise), rise);
    vec3 to_sun = vec3(length(sun.xy), 0.0, sun.z);
    Gathered sum = march(height, ray, to_sun, 20);
    vec3 colour = sum.radiance * exposure + night_glow * sum.scattering;

    float over_deck = smoothstep(cloud_base, cloud_top, height * 1000.0 + floor_height);
    if (sum.meets_ground) {
        vec3 deck = 0.75 * (key_high * max(key.z, 0.0) + open_sky_light);
        vec3 land = (is_sea ? SEA : mix(PLAIN, vec3(0.6), snow)) * land_light;
        if (is_sea) {
            Gathered mirrored = march(0.02, normalize(vec3(ray.xy, ROUGH_LIFT - ray.z)), to_sun, 8);
            float reflectance = min(0.05 + 0.8 * pow(1.0 + ray.z + 1e-6, 5.0), ROUGH_REFLECTANCE);
            land = mix(land, mirrored.radiance * exposure + night_glow * mirrored.scattering, reflectance);
        }
        colour += sum.transmittance * mix(land, deck, over_deck * cloud_cover * cloud_cover);
    }
    colour = mix(colour, 1.1 * sky_light + 0.04 * land_light,
        smoothstep(0.0, 0.7, mist) * smoothstep(0.0, 0.7, 1.0 - 2.0 * uv.y));
    // Bad weather's haze lies low, and is lit by the sky. Under a deck of cloud, that is all there is.
    float whole = path_length(height, rise, sum.meets_ground);
    float slant = sum.meets_ground ? whole * (1.0 - exp(-height / MIE_HEIGHT)) * MIE_HEIGHT / height
        : exp(-height / MIE_HEIGHT) * MIE_HEIGHT / (max(rise, 0.0) + 0.02);
    float hidden = max(1.0 - exp(-murk * slant * (1.0 - overcast)), overcast * (1.0 - over_deck));
    float towards_key = dot(ray.xz, vec2(length(key.xy), key.z));
    pixel = vec4(min(mix(colour, haze_ambient + haze_key * phases(towards_key).y, hidden), 1e3), 1.0);
}
