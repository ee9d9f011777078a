// The clouds' volume and the sun shafts, marched at a fraction of the picture's size. The clouds follow
// Schneider and Vos, "The Real-time Volumetric Cloudscapes of Horizon Zero Dawn" (2015). No frame reuses another.
#include "light.glsl"
#include "haze.glsl"
#include "screen_ray.glsl"

uniform sampler2D scene_nearness;
uniform sampler3D billows;

out vec4 pixel;  // light, and in alpha what is let through

const float EXTINCTION = 0.03;  // of the thickest cloud, a metre
const float STEP_OFFSET = 700.0;  // metres: steps grow in proportion to the distance plus this

// How far inside a cloud's smooth outline a point is, up to 1.
float outline(vec3 position, out float up) {
    up = (eye_height + position.z - cloud_base) / (cloud_top - cloud_base);
    float strength = cloud_strength(position.xy - 250.0 * up, 0.0);
    return min(min(strength, 1.0) - up * up * 0.95 + 0.08, 5.0 * up + 0.1 * strength);
}

float billow(vec3 position, float repeats, float footprint) {
    vec3 at = vec3(position.xy + eye_in_clouds, 1.15 * (position.z + eye_height) - cloud_rise)
        * (repeats / BILLOW_PERIOD);
    return textureLod(billows, at, rough_log2(footprint * repeats * 64.0 / BILLOW_PERIOD)).r;
}

// The outline with billows eaten out of it. It is positive inside the cloud.
float eroded(float inside, vec3 position, float footprint) {
    return inside - 0.52 * (1.0 - billow(position, 1.0, footprint));
}

float optical_depth_to_light(vec3 position, float footprint) {
    float depth = 0.0, done = 0.0, up;
    for (float stride = 45.0; stride < cloud_steps * 14.0; stride *= 2.6) {
        vec3 there = position + key * (done + 0.5 * stride);
        depth += stride * clamp(4.0 * eroded(outline(there, up), there, max(footprint, 0.2 * stride)), 0.0, 1.0);
        done += stride;
    }
    return depth * EXTINCTION;
}

// Light that has been scattered many times goes deeper and has lost its direction (Wrenninge et al., 2013).
vec3 cloud_light(vec3 position, float up, float phase, float footprint) {
    float depth = optical_depth_to_light(position, footprint);
    float direct = exp(-depth) * (0.36 + 1.1 * phase) + 0.25 * exp(-0.3 * depth) * (0.8 + 0.3 * phase)
        + 0.08 / (1.0 + 0.25 * depth);
    // The sky's light is hidden by whatever billows out overhead.
    vec3 over = position + vec3(0.0, 0.0, 130.0);
    float unused, open = 1.0 - 0.62 * smoothstep(-0.15, 0.3, eroded(outline(over, unused), over, footprint));
    vec3 light = key_colour(position) * direct * (0.15 + 0.8 * open) + open * mix(0.72, 1.0, up) * open_sky_light
        + (0.05 - 0.05 * up) * land_light;
    // The foot of a deck is lit only by what filters through, and is darkest where the deck is thickest.
    vec3 under = sky_light * (2.0 - 1.55 * cloud_strength(position.xy, 1.0) + 4.0 * (min(up, 0.16) - 0.05));
    return mix(light, under, overcast * (1.0 - smoothstep(0.2, 0.5, up)));
}

vec4 march_clouds(vec3 direction, float land, float jitter) {
    vec2 planes = (vec2(cloud_base, cloud_top) - eye_height) / (abs(direction.z) < 1e-5 ? 1e-5 : direction.z);
    float range = max(1.5 * far, 70000.0), start = max(min(planes.x, planes.y), 0.0);
    float end = min(min(max(planes.x, planes.y), land), min(range, 2.0 * start + 24000.0));
    if (end <= start || cloud_cover == 0.0) return vec4(0.0, 0.0, 0.0, 1.0);

    vec3 light = vec3(0.0);
    float passed = 1.0, distance = 0.0, phase = phases(dot(direction, key)).y, up;
    // Long steps cross clear air, and short ones the clouds, for as long as there are steps to spare.
    float growth = max(log((end + STEP_OFFSET) / (start + STEP_OFFSET)), 3.6 * STEP_OFFSET / (start + STEP_OFFSET))
        / cloud_steps;
    float at = start, spare = 1.5 * cloud_steps;
    bool is_near = outline(direction * start, up) > -0.1;
    while (at < end && passed > 0.02) {
        float stride = (at + STEP_OFFSET) * growth;
        if (!is_near) {
            is_near = max(outline(direction * (at + 0.5 * stride), up), outline(direction * (at + stride), up)) > 0.0;
            if (!is_near) {
                at += stride;
                continue;
            }
        }
        stride = min(stride * (spare > 0.0 ? 1.0 / 3.0 : 1.0), end - at + 0.5);
        spare--;
        float here = at + jitter * stride;
        vec3 position = direction * here;
        float inside = outline(position, up), footprint = here * cloud_divisor / focal;
        at += stride;
        is_near = inside > -0.1;
        if (inside <= 0.0) continue;
        float solid = eroded(inside, position, footprint);
        if (solid <= 0.0) continue;
        solid -= 0.17 * (1.0 - billow(position.yxz, 4.0, footprint));
        // An edge is as soft as a step is long, or the steps would show as noise.
        float density = clamp(solid / (0.09 + stride / 900.0), 0.0, 1.0);
        if (density == 0.0) continue;
        float taken = passed * (1.0 - exp(-EXTINCTION * density * density * stride));
        light += taken * cloud_light(position, clamp(up, 0.0, 1.0), phase, footprint);
        distance += taken * here;
        passed -= taken;
    }
    if (passed == 1.0) return vec4(0.0, 0.0, 0.0, 1.0);
    light /= 1.0 - passed;
    distance = max(distance / (1.0 - passed), 1.0);
    float hidden = min((1.0 - passed) / 0.98, 1.0) * (1.0 - smoothstep(0.6 * range, range, distance));
    return vec4(cloud_in_haze(light, direction * distance) * hidden, 1.0 - hidden);
}

// The haze takes all the air to be sunlit. This is the part of its glow that shadows take away again.
vec3 shaded_haze(vec3 direction, float land, float jitter) {
#if defined(FOG) && defined(SHADOWS)
    float steps = floor(cloud_steps / 4.0), raised = fog_swell(direction * land).x;
    float end = min(min(land, 16000.0), max(eye_height - floor_height, 10.0) / max(-direction.z, 1e-6));
    vec2 phase = phases(dot(direction, key)), air = vec2(0.0), passed = vec2(1.0);  // past the air, and the fog
    vec3 of_air = vec3(0.0);
    float of_fog = 0.0;
    for (float count = 1.0; count <= steps; count++) {
        float part = count / steps, inner = (count - jitter) / steps, distance = end * part * part;
        vec3 position = direction * end * inner * inner;
        float level = floor(land_level(position));
        float shade = 1.0 - (level > land_levels.y ? 1.0 : land_shade_in(position, level).x) * past_clouds(position);
        vec2 more = air_depths(direction * distance) - air;
        float aerosols = (MIE + murk) * more.y, kept = exp(-RAYLEIGH.b * more.x - aerosols);
        of_air += shade * passed.x * kept * (RAYLEIGH * more.x * phase.x + aerosols * phase.y);
        float past_fog = 1.0 / (1.0 + fog_depth(direction * distance, distance, raised));
        of_fog += shade * (passed.y - past_fog);
        passed = vec2(passed.x * kept, past_fog);
        air += more;
    }
    // As in haze.glsl, the fog is laid over the air.
    return 0.92 * haze_key * of_air * passed.y * passed.y
        + 0.62 * key_low * (1.0 - overcast) * fog_phase(phase.y) * of_fog;
#else
    return vec3(0.0);
#endif
}

void main() {
    ivec2 pixel_at = ivec2(gl_FragCoord.xy) * int(cloud_divisor);
    vec3 ray = ray_through((vec2(pixel_at) + 0.5) / vec2(textureSize(scene_nearness, 0))), direction = normalize(ray);
    float land = length(ray) * NEARNESS / (texelFetch(scene_nearness, pixel_at, 0).r + 1e-9);
    // Each 2 x 2 block of rays shares out a step evenly, which the filter in cloud_view.glsl cancels exactly.
    ivec2 odd = ivec2(gl_FragCoord.xy) & 1;
    float jitter = (float(2 * (odd.x ^ odd.y) + odd.y) + 0.35 + 0.3 * pixel_noise(floor(gl_FragCoord.xy / 2.0))) / 4.0;
    // Land that has faded hides none.
    pixel = march_clouds(direction, land > mix(LAST_SOLID, 1.0, 0.5) * far ? 1e9 : land, jitter);
    pixel.rgb -= shaded_haze(direction, land, jitter) * mix(pixel.a, 1.0, 0.5 * step(eye_height, cloud_base));
}
