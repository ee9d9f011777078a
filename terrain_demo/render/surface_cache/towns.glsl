// Built-up land as it looks from the air: districts of streets and roofs. They are made up, and flat.
#include "layers.glsl"
#include "cells.glsl"

const float DISTRICT = 512.0, STREET = 4.0;  // metres; the second is half a street's width
const vec2 BLOCK = vec2(90.0, 52.0), LOTS = vec2(5.0, 2.0);  // a block's metres, and its lots
const vec3 ASPHALT = vec3(0.1, 0.1, 0.105), PAVING = vec3(0.2, 0.19, 0.17);
const vec3 ROOFS[5] = vec3[](vec3(0.3, 0.13, 0.075), vec3(0.24, 0.135, 0.095), vec3(0.11, 0.115, 0.125),
    vec3(0.26, 0.25, 0.235), vec3(0.46, 0.44, 0.4));

// `pixel` is a pixel's width in metres, and `paving` lends its grain.
void lay_town(inout Surface surface, Surface paving, Ground ground, float pixel) {
    vec2 place = ground.place + 60.0 * textureLod(variation, ground.place / 8192.0, 3.0).rg;  // streets bend gently
    float town = max(ground.town, 0.0);
    vec4 district = cell_hash(floor(place / DISTRICT), PAGE_PERIOD / DISTRICT);
    vec2 within = (fract(place / DISTRICT) - 0.5) * DISTRICT, axis = vec2(cos(3.0 * district.x), sin(3.0 * district.x));
    vec2 size = BLOCK * (0.8 + 0.5 * district.y), blocks = vec2(dot(within, axis), dot(within, vec2(-axis.y, axis.x))) / size;
    vec2 inside = (0.5 - abs(fract(blocks) - 0.5)) * size;
    float from_street = min(min(inside.x, inside.y), 0.5 * DISTRICT - max(abs(within.x), abs(within.y)) - 2.0) - STREET;

    vec2 lots = (fract(blocks) - 0.5) * size / (size - 2.0 * STREET - 3.0) * LOTS + 0.5 * LOTS;
    vec4 lot = cell_hash(floor(lots) + floor(blocks) * 8.0 + 999.0 * district.zw, 4096.0);
    vec2 from_ridge = (fract(lots) - 0.5) * size / LOTS;
    vec2 under_roof = size / LOTS * (0.24 + 0.12 * town + 0.12 * lot.xy) - abs(from_ridge);
    float blur = 0.6 * pixel, from_eaves = min(min(under_roof.x, under_roof.y), from_street - 1.0);
    float is_built = step(lot.z, 1.1 * town), roofed = is_built * smoothstep(-blur, blur, from_eaves);
    float street = 1.0 - smoothstep(-blur, blur, from_street);
    float yard = max(is_built * step(0.6, town) * step(0.35, lot.x), street);

    vec3 roof = ROOFS[int(4.99 * fract(0.55 * lot.w + 0.5 * district.z))] * (0.8 + 0.4 * lot.y);
    vec3 albedo = mix(mix(PAVING, ASPHALT, street) * (1.0 - 0.5 * is_built * smoothstep(-3.0, 0.0, from_eaves)), roof, roofed);
    // From afar, a block is one colour, and then a district is.
    float far = smoothstep(5.0, 14.0, pixel), block = cell_hash(floor(blocks) + 999.0 * district.zw, 4096.0).x;
    vec3 mean = mix(vec3(0.2, 0.15, 0.125), vec3(0.19, 0.185, 0.175), district.z)
        * (1.0 + (0.7 * block - 0.35 - 0.3 * street) * (1.0 - smoothstep(25.0, 70.0, pixel)));
    // Underfoot a flat roof would be absurd, so there it is only paving of that colour.
    float aloft = smoothstep(0.3, 1.5, pixel);
    paving.albedo = mix(mix(mix(PAVING, ASPHALT, street), albedo, 0.3 + 0.7 * aloft), mean, far);
    paving.tilt = vec2(-axis.y, axis.x) * clamp(from_ridge.y / blur, -1.0, 1.0) * 0.4 * aloft * roofed * (1.0 - far);
    lay(surface, paving, vec3(1.0), smoothstep(0.15, 0.4, town) * mix(max(roofed, yard), 0.2 + 0.6 * town, far));
}
