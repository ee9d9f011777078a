// The parts of the ground that are drawn in detail close up: snow, furrows, roads and shores.
#include "layers.glsl"
#include "shares.glsl"

vec2 baked_texel();  // its size in metres; there may be several to one of the Ground's texels

// A value's change in a metre east and north.
vec2 gradient(float value) {
    return vec2(dFdx(value), dFdy(value)) / baked_texel();
}

// Noise from -1 to 1 in patches of a metre or two. Coarse pages get its mean, as a fine page's mip levels do.
vec3 speckle(Ground ground) {
    return texture(variation, ground.place / 32.0).rgb * 2.0 - 1.0;
}

// `snowy` is 0 at the snow line, and 1 well above it. Snow slides off cliffs.
void lay_snow(inout Surface surface, Ground ground, vec2 place, float snowy, float steep) {
    // The layer's own shapes, much enlarged, are the drifts. Their lee sides are a little bluer.
    Surface snow = layer(SNOW, place, 0.0);
    vec2 drifts = layer(SNOW, place / 4.0, 0.0).tilt + 0.5 * snow.tilt;
    snow.tilt = 1.7 * drifts;
    vec3 tint = SNOW_TINT * (1.0 + vec3(1.3, 1.1, 0.75) * clamp(drifts.y, -0.35, 0.2));
    // At its edge it lies on the rock's ledges, and leaves the steps between them bare.
    float ledge = dot(surface.tilt, normalize(ground.slope + 1e-6));
    float depth = min(snowy, 1.05) - max(steep - 0.3, 0.0) * 0.8 + 0.1 * ledge;
    lay(surface, snow, tint, smoothstep(0.0, 0.1, depth + 0.08 * speckle(ground).r));
}

// Ridges and furrows, in the bare soil of a field.
void plough(inout Surface surface, Ground ground) {
    const float WAVE = 5.2;  // radians in a metre
    vec2 across = gradient(ground.furrow);
    float resolved = 1.0 - smoothstep(0.6, 2.9, WAVE * baked_texel().x);
    // The direction jumps at a field's edge.
    float depth = surface.shares[SOIL] * step(0.05, ground.crop) * step(dot(across, across), 2.0) * resolved;
    float phase = WAVE * ground.furrow + 1.2 * speckle(ground).b;
    surface.tilt += 0.75 * depth * sin(phase) * across;
    surface.albedo *= 1.0 + 0.3 * depth * cos(phase);
}

// A track: gravel with two ruts and a grassy crown, between worn verges.
void lay_road(inout Surface surface, Ground ground, Variation noise, Surface sand) {
    vec3 specks = speckle(ground);
    float out_from_middle = 2.0 - 2.0 * ground.road;  // in half widths
    float edge = out_from_middle + 0.2 * noise.fine.r + 0.16 * specks.r;
    // What grew here before the road, dustier. It is what grows on the crown too.
    Surface verge = surface;
    lay(verge, plain(HEATH, surface.albedo, 0.25), vec3(1.3, 1.1, 1.2), 0.6 * surface.sward);
    lay(surface, verge, vec3(1.0), 1.0 - smoothstep(1.05, 1.5, edge));
    vec3 dust = vec3(0.72, 0.71, 0.76) * exp(0.4 * specks.g);
    lay(surface, plain(GRAVEL, sand.albedo, 0.3), dust, 1.0 - smoothstep(0.78, 1.06, edge));

    float off_rut = (out_from_middle - 0.44 + 0.07 * noise.fine.b) / 0.17;
    float rut = exp(-off_rut * off_rut), damp = smoothstep(0.05, 0.45, noise.fine.g + 0.4 * specks.b);
    lay(surface, plain(SAND, sand.albedo, 0.0), mix(vec3(0.78, 0.74, 0.76), vec3(0.42, 0.37, 0.38), damp), 0.85 * rut);
    surface.tilt -= 1.3 * off_rut * rut * gradient(out_from_middle);
    float crown = 1.0 - smoothstep(0.1, 0.3, out_from_middle + 0.16 * specks.r + 0.14 * noise.fine.r);
    lay(surface, verge, vec3(1.0), 0.95 * crown);
}

// Banks of sand, shingle or mud by turns. Between them, what grows on the land comes down to the water.
void lay_shore(inout Surface surface, Ground ground, Variation noise, Surface sand, Surface scree) {
    vec3 specks = speckle(ground);
    float coarseness = noise.near.r + 0.6 * noise.fine.b + 0.35 * noise.fine.r - 0.05;
    coarseness += 2.0 * min(length(ground.slope), 0.1);
    float shingle = smoothstep(0.02, 0.22, coarseness), mud = 1.0 - smoothstep(-0.3, -0.1, coarseness);
    Surface bank = sand;
    bank.albedo *= 0.7;
    lay(bank, plain(GRAVEL, scree.albedo, 0.3), vec3(0.9, 0.9, 0.88), shingle);
    lay(bank, plain(SOIL, sand.albedo, 0.2), vec3(0.27, 0.25, 0.27), mud);
    // The metres above the water that the bank reaches. Waves keep its foot dark.
    float top = clamp(0.5 + 1.5 * noise.near.g + 0.7 * noise.fine.b - 0.25 * mud - surface.shares[ROCK], 0.03, 1.3);
    float above = -ground.depth * exp(0.55 * noise.fine.g + 0.4 * specks.g);
    lay(surface, bank, vec3(0.6 + 0.4 * smoothstep(0.02, 0.16, above)), 1.0 - smoothstep(0.7 * top, 1.15 * top, above));
}
