// The sun, the moon and the stars. The two discs are drawn larger than life, as they are remembered.
#include "frame.glsl"
#include "daylight.glsl"
#include "air.glsl"

const float SUN_RADIUS = 0.009, MOON_RADIUS = 0.017, STAR_CELLS = 110.0;

// The part of a body's light that passes the air, roughly, by the sine of its elevation.
vec3 past_air(float rise) {
    float above = rise + horizon_dip, thin = exp(-max(eye_height - floor_height, 0.0) / 8000.0);
    return exp(-vec3(0.06, 0.13, 0.28) * max(thin, 1.0 - 30.0 * above) / (max(above, 0.0) + 0.035))
        * smoothstep(0.0, 0.003, above);
}

vec3 sun_disc(vec3 direction) {
    float off = distance(direction, sun), disc = smoothstep(-1.0, 1.0, (SUN_RADIUS - off) * focal);
    float corona = SUN_RADIUS * SUN_RADIUS / (off * off + SUN_RADIUS * SUN_RADIUS);
    return past_air(direction.z) * min(exposure, 5.0) * (14.0 * disc + 0.7 * corona) * step(-0.15, sun.z + horizon_dip);
}

#ifdef NIGHT_OR_WEATHER
vec3 hash(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell) + 4096) * uvec3(1597334673u, 3812015801u, 2798796415u);
    uint mixed = bits.x ^ bits.y ^ bits.z;
    mixed = (mixed ^ mixed >> 15) * 2246822519u;
    return vec3(((mixed ^ mixed >> 13) * uvec3(1597334673u, 3812015801u, 2798796415u)) >> 8) / 16777216.0;
}

// At most one star in each cell of a grid that turns with the sky. They crowd along the Milky Way.
vec3 stars(vec3 direction) {
    vec3 fixed_ray = direction * mat3(equinox, cross(pole, equinox), pole), cell = floor(fixed_ray * STAR_CELLS);
    vec3 place = hash(cell), looks = hash(cell + 517.0), star = normalize(cell + 0.25 + 0.5 * place);
    float latitude = dot(fixed_ray, vec3(-0.868, -0.198, 0.456)), band = 1.0 / (1.0 + 45.0 * latitude * latitude);
    float width = clamp(0.7 / focal, 0.0004, 0.0016), off = distance(fixed_ray, star) / width;
    float is_there = float(floor(star * STAR_CELLS) == cell) * step(looks.z, 0.16 + 0.4 * band);
    float brightness = 0.012 / (looks.x * looks.x + 0.012) * is_there * exp(-off * off) * min(focal / 700.0, 1.0);
    float dust = textureLod(clouds, fixed_ray.xy * 0.35 + fixed_ray.z * 0.2, 1.5).r;
    return 0.9 * brightness * mix(vec3(0.7, 0.85, 1.2), vec3(1.2, 0.95, 0.7), looks.y * looks.y)
        + vec3(0.006, 0.0065, 0.008) * band * band * (0.5 + dust);
}

// The moon is a ball that the sun lights, so it has its true phase. Alpha is how much it hides.
vec4 moon_disc(vec3 direction) {
    vec3 across = (direction - moon) / MOON_RADIUS;
    float off = length(across), disc = smoothstep(-1.0, 1.0, (1.0 - off) * MOON_RADIUS * focal);
    float lit = smoothstep(-0.03, 0.2, dot(across - moon * sqrt(max(1.0 - off * off, 0.0)), sun));
    vec2 face = vec2(dot(across, pole), dot(across, cross(pole, moon)));
    float seas = 1.0 - 0.6 * smoothstep(0.4, 0.75, textureLod(clouds, 0.3 + 0.07 * face, 1.0).r);
    vec3 halo = vec3(0.1, 0.13, 0.19) * moon_power * starlight / (1.0 + 0.25 * off * off);
    return vec4(vec3(1.0, 0.97, 0.9) * disc * (lit * seas * 1.7 + 0.008 * starlight) + halo, disc);
}
#endif

vec3 heavens(vec3 direction) {
    vec3 light = sun_disc(direction);
#ifdef NIGHT_OR_WEATHER
    vec4 body = moon_disc(direction);
    light += (body.rgb * (1.0 - smoothstep(0.0, DUSK, sun.z)) + stars(direction) * starlight * (1.0 - body.a))
        * sqrt(past_air(direction.z)) * exp2(exposure_bias);
#endif
    return light;
}
