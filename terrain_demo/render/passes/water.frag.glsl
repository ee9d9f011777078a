// The surface of water, blended over its bed. It is the ground's own mesh drawn again, and its edge comes
// from the page, so there is no second sheet to fight the shore for depth.
#include "surroundings.glsl"
#include "surface.glsl"
#include "screen_ray.glsl"

uniform sampler2D normal_map;    // the ripples
uniform sampler2D scene_colour;  // the picture so far, with each pixel's nearness in alpha
uniform sampler2D cloud_view;

out vec4 pixel;

const float FLOW_SECONDS = 2.5, FLOW_SPEED = 5.0;

// What a ray meets that the picture does not show: the sky, or plain land if the clipmap has any in the way.
// `blur` runs from 0 to 1 as the ripples become too small to see. They then mirror a higher, cloudless sky.
vec3 unseen_along(vec3 ray, Haze haze, float blur) {
    vec3 sky = backdrop(normalize(ray + vec3(0.0, 0.0, ROUGH_LIFT * blur)));
#if defined(SKY) && !defined(SIMPLE)
    vec3 on_sheet = position + ray * (cloud_base + 200.0 - eye_height - position.z) / (ray.z + 0.03);
    vec4 cloud = cloud_sheet(vec3(on_sheet.xy, 2000.0), ray, false);
    sky = mix(sky, cloud.rgb, (0.7 - 0.62 * blur) * cloud.a * cloud.a * smoothstep(0.02, 0.2, ray.z));
#endif
#if defined(SHADOWS) && !defined(SIMPLE)
    vec3 met = position;
    for (float along = 40.0; along < 8000.0; along *= 1.0 + 20.0 / reflection_steps) {
        vec3 there = position + ray * along;
        float level = floor(land_level(there));
        if (level > land_levels.y) break;
        vec4 land = land_at(there, level);
        // Within a texel, the clipmap cannot tell the shore from the water.
        if (land.w > eye_height + there.z && along > land_texel.x * power_of_two(int(level))) {
            sky = 0.45 * LAND_ALBEDO * (sky_light + 0.4 * key_low * step(land.y, land.w) * (1.0 - overcast));
            met = there;
            break;
        }
    }
    haze = haze_before(met, air_depths(met));
#endif
    return finished(through(haze, sky));
}

// Follow a ray across the picture until it passes behind something (McGuire and Mara, 2014). On the screen
// it runs from this pixel to its vanishing point, while its nearness falls evenly to 0.
// Alpha is 1 where it reaches the sky.
vec4 reflected(vec3 ray, Haze haze, float blur) {
    float nearness = NEARNESS / dot(position, view_forward), steps = reflection_steps;
    vec2 start = in_picture(position), span = in_picture(ray) - start;
    // Start a texel along, or far water would meet itself.
    start += 1.2 * normalize(span + 1e-9) / vec2(textureSize(scene_colour, 0));
#ifdef SIMPLE
    // One guess: what is half way along is taken to stand there, or further off.
    float found = 1.0 - min(textureLod(scene_colour, start + 0.5 * span, 0.0).a / nearness, 0.5);
#else
    float before = 0.0, gap = -0.02 * nearness, found = 1.0, aim = 1.0;
    for (float at = 1.0; at <= steps; at++) {
        float part = at / steps;
        part = min(part * (0.3 + 0.7 * part), aim);
        float there = textureLod(scene_colour, start + span * part, 0.0).a, ahead = there - nearness * (1.0 - part);
        // What is nearer than the ray was a step ago only stands in front of it.
        if (ahead > 0.0 && there < nearness * (1.12 - before)) {
            found = mix(part, before, ahead / (ahead - gap));
            break;
        }
        gap = min(ahead, -1e-6);
        before = part;
        // Stop next at the depth of what is here, or the top of a thin thing would be stepped over.
        aim = ahead < 0.0 ? 1.004 - there / nearness : 1.0;
    }
#endif
    vec2 at = start + span * found, folded = 2.0 * clamp(at, 0.0, 1.0) - at;  // clamping would draw streaks
    vec4 seen = textureLod(scene_colour, vec2(folded.x, at.y), 0.0);
    float unseen = max(smoothstep(0.88, 1.01, at.y), smoothstep(0.0, 0.2, abs(at.x - folded.x)));
    unseen = max(unseen, max(smoothstep(1.0, 1.15, seen.a / nearness), step(dot(ray, view_forward), 0.05)));
    unseen = max(unseen, blur * float(seen.a == 0.0));
    return vec4(unseen > 0.0 ? mix(seen.rgb, unseen_along(ray, haze, blur), unseen) : seen.rgb,
        max(unseen, float(seen.a == 0.0)));
}

// The slope of the ripples. A current carries two copies along, which fade in turn (Vlachos, 2010).
vec2 ripples(vec2 place, vec2 current) {
    vec2 swell = texture(normal_map, place.yx / RIPPLE_PERIOD - seconds * vec2(0.0, 0.01)).yx;
    vec2 blown = place / 32.0 + seconds * vec2(0.02, 0.01), carried = current * (FLOW_SPEED * FLOW_SECONDS / 32.0);
    float phase = fract(seconds / FLOW_SECONDS);
#ifdef SIMPLE
    return swell - 0.502 + (texture(normal_map, blown - carried * (phase - 0.5)).xy - 0.502)
        * (1.0 - min(1.8 * length(current), 1.0) * (2.0 * phase - 1.0) * (2.0 * phase - 1.0));
#else
    vec2 first = texture(normal_map, blown - carried * (phase - 0.5)).xy;
    vec2 second = texture(normal_map, blown - carried * (fract(phase + 0.5) - 0.5)).xy;
    // Wavelets, which show only from near.
    first += 0.7 * (texture(normal_map, 5.0 * (blown - carried * (phase - 0.5))).xy - 0.502);
    second += 0.7 * (texture(normal_map, 5.0 * (blown - carried * (fract(phase + 0.5) - 0.5))).xy - 0.502);
    return swell + mix(first, second, abs(2.0 * phase - 1.0)) - 1.004;
#endif
}

// The part of the surface that is foam. It laps at some stretches of the shore, flecks a current, and covers
// rapids. `shore` is 1 at the water's edge.
float foam_on(vec2 place, float shore, vec2 current, vec2 ripple) {
    float speed = length(current), rapids = smoothstep(CALM_CURRENT - 0.05, 0.95, speed);
#ifdef SIMPLE
    vec2 stretches = vec2(0.0);
#else
    vec2 stretches = sin(place * (6.2831853 / vec2(128.0, 256.0)) + 2.0 * sin(place.yx * (6.2831853 / 512.0)));
#endif
    float lapping = shore + 0.07 * sin(14.0 * shore - seconds * 1.2566) + 0.08 * (stretches.x + stretches.y);
    float amount = max(0.48 * smoothstep(0.86, 1.2, lapping), 0.04 * speed + 0.69 * rapids);
#ifdef SIMPLE
    float froth = 1.1 * (ripple.x + ripple.y);
#else
    // Two copies are carried along, as the ripples are. Each is smeared along the current into streaks.
    float phase = fract(seconds / FLOW_SECONDS), froth = 0.0, blend = abs(2.0 * phase - 1.0);
    for (int copy = 0; copy < 2; copy++) {
        vec2 at = place - current * (FLOW_SPEED * FLOW_SECONDS * (fract(phase + 0.5 * float(copy)) - 0.5));
        at += 7.3 * float(copy);
        float streaks = 0.0;
        for (float along = -1.5; along < 2.0; along++) {
            vec2 slope = texture(normal_map, (at + 0.55 * along * current) / 32.0).xy - 0.502;
            streaks += slope.x + slope.y;
        }
        // Where a slope passes through zero it draws thin lines, which make the lace.
        vec2 lace = abs(texture(normal_map, at.yx / 16.0 + 0.004 * streaks).xy - 0.502);
        vec2 bubbles = texture(normal_map, at / 2.0).xy - 0.502;
        float fine = (0.3 - 1.1 * (lace.x + lace.y)) / (1.0 + length(position) / (0.3 * focal)) + 0.45 * bubbles.y;
        froth += (copy == 0 ? 1.0 - blend : blend) * (0.3 * streaks + fine);
    }
    froth = froth * inversesqrt(blend * blend + (1.0 - blend) * (1.0 - blend)) + 0.3 * ripple.y;  // or it would pulse
#endif
    float thickness = clamp(amount - 0.05 + froth, 0.0, 1.0);
    return 0.95 * thickness * thickness * min(6.0 * amount, 1.0);
}

void main() {
    float wet = wetness_of(page(0.0).a);
    vec4 form = page(1.0);
    vec2 place = position.xy + eye_in_detail.xy, current = (form.xy * 2.0 - 1.004) * step(0.99, wet);
    vec2 ripple = ripples(place, current);
    float foam = wet * foam_on(place, shore_of(form.a), current, ripple);
    if (wet == 0.0) discard;
    float distance = length(position), rough = roughness + 0.18 * length(current);
    vec3 ray = position / distance, normal = normalize(vec3(ripple * rough / (1.0 + distance / 700.0), 1.0));
    float blur = smoothstep(60.0, 700.0, distance * rough);
    vec3 onward = reflect(ray, normal);
    onward.z = abs(onward.z);

    // Schlick's Fresnel term. The reflection ripples less than the glitter, or a skyline would break up.
    float glancing = 1.0 - clamp(-dot(ray, normal), 0.0, 1.0), squared = glancing * glancing;
#ifdef HDR
    float reflectance = 0.05 + 0.8 * squared * squared * glancing;
#else
    float reflectance = 0.14 + 0.74 * squared * squared;  // more, since the display's values are blended
#endif
    reflectance = min(reflectance, mix(1.0, ROUGH_REFLECTANCE, blur));
    Haze haze = haze_here(position);
    float seen = wet * smoothstep(0.0, 0.6, haze.clear.r);
    vec4 mirrored = reflected(normalize(mix(vec3(ray.xy, abs(ray.z)), onward, 0.35)), haze, blur);
    pixel = vec4(mirrored.rgb, 1.0) * reflectance * seen;
#ifdef LIT
#ifdef SIMPLE
    Light light = Light(key_low * (cloudless * mirrored.a), 1.0);  // what hides the sun's image hides the sun
#else
    float noise = pixel_noise(gl_FragCoord.xy);
    Light light = light_here(position, noise);
    light.key *= object_shade(position, vec3(0.0), noise);
#endif
    // The glitter is of facets that lean so as to mirror the light. Far off, a pixel holds many slopes.
    vec3 halfway = key - ray;
    vec2 off = halfway.xy / max(halfway.z, 1e-3) - normal.xy / normal.z;
    float spread = 0.0004 + 0.45 * rough * rough * distance / (distance + 500.0);
    float glint = spread / (spread + dot(off, off));
    vec3 glitter = light.key * haze.clear * (glint * glint * glint * reflectance * min(0.05 / spread, 20.0)
        * step(0.0, key.z));
    // Ripples bend the light on its way to the bed, and mottle it.
    pixel.a += wet * 0.35 * smoothstep(-0.5, 0.5, dot(ripple, key.xy + 0.4)) * (1.0 - pixel.a)
        / (1.0 + distance / 150.0);
#ifdef SIMPLE
    vec3 white = finished(through(haze, 0.5 * land_light));
#else
    vec3 white = finished(through(haze, lit(vec3(0.75), normalize(vec3(0.7 * ripple, 1.0)), position, light, LAND_ALBEDO)));
#endif
    pixel.rgb += wet * finished(glitter) * (1.0 - foam);
    pixel = mix(pixel, vec4(white, 1.0), foam);
#endif
#ifdef HDR
    pixel *= textureLod(cloud_view, in_picture(position), 0.0).a;
#endif
}
