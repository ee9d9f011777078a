// The ground's layers, drawn for each pixel where a page's texels are too coarse. The page gives the colour, and
// each layer only its departure from its own mean, so that the detail suits any tint and fades into the page.
// Layers meet along their own shapes, with brightness standing in for height (Mishkinis, "Advanced Terrain
// Texture Splatting", 2013).
#include "surface.glsl"
#include "shares.glsl"

uniform sampler2D variation;
uniform sampler2DArray page_shares, layer_colours, layer_normals;

const float PERIOD = 1024.0;  // metres; every pattern here repeats a whole number of times in it

// A point in metres, and its change from one pixel to the next. Fetches take these, so they may be in branches.
struct Footprint {
    vec3 place, across, down;
};

// What a layer adds to its page.
struct Grain {
    vec3 factor;  // on the albedo
    vec3 tilt;    // added to the normal
};

// The ground at a pixel.
struct CloseUp {
    vec3 albedo, normal;
    float snow, rock;  // from 0 to 1
    float mottle;  // noise from -1 to 1, in patches a few metres wide
};

// How a layer lies: the metres to one copy at each of two sizes, and the strength of its normals and its colours.
struct Look {
    vec2 sizes;
    float relief, contrast;
};

Look look_of(int which) {
    if (which == HEATH) return Look(vec2(3.3, 4.9), 0.8, 1.1);
    if (which == SCREE) return Look(vec2(3.1, 6.6), 1.0, 1.25);
    if (which == DRIFT) return Look(vec2(6.7, 17.0), 1.3, 1.0);
    if (which == SAND) return Look(vec2(2.6, 3.9), 1.0, 1.2);
    if (which == SOIL) return Look(vec2(2.3, 3.5), 1.1, 1.2);
    if (which == LITTER) return Look(vec2(2.1, 2.7), 1.0, 0.9);
    if (which == GRAVEL) return Look(vec2(1.5, 2.4), 1.1, 1.15);
    return Look(vec2(2.1, 3.1), 0.7, 1.1);
}

vec3 mean_colour(int which) {
    return to_linear(textureLod(layer_colours, vec3(0.5, 0.5, which), 16.0).rgb) + 0.002;
}

// Sample a layer whose x and y run along two axes of the world.
Grain projected(int which, vec3 mean, Footprint at, mat2x3 axes, float size) {
    float scale = round(PERIOD / size) / PERIOD;
    vec3 uv = vec3(at.place * axes * scale, which);
    vec2 across = at.across * axes * scale, down = at.down * axes * scale;
    vec3 colour = to_linear(textureGrad(layer_colours, uv, across, down).rgb) + 0.002;
    return Grain(colour / mean, axes * (textureGrad(layer_normals, uv, across, down).xy * 2.0 - 1.004));
}

Grain mixed(Grain under, Grain over, float amount) {
    return Grain(mix(under.factor, over.factor, amount), mix(under.tilt, over.tilt, amount));
}

const Grain NO_GRAIN = Grain(vec3(1.0), vec3(0.0));
const mat2x3 FROM_ABOVE = mat2x3(1, 0, 0, 0, 1, 0);

// A layer that lies on the ground. Its two sizes take turns in patches, by `patches`, which hides their repeats.
Grain lying(int which, vec3 mean, Footprint at, float patches) {
    Look look = look_of(which);
    Grain small = projected(which, mean, at, FROM_ABOVE, look.sizes.x);
    Grain large = projected(which, mean, at, FROM_ABOVE, look.sizes.y);
    Grain grain = mixed(small, large, smoothstep(-0.15, 0.15, patches + 0.4 * (large.factor.g - small.factor.g)));
    return Grain(pow(grain.factor, vec3(look.contrast)), look.relief * grain.tilt);
}

// Rock from one side: three octaves, from chips to ledges. `pixel` is a pixel's width in metres.
Grain crag(vec3 mean, Footprint at, mat2x3 axes, float pixel) {
    const vec3 SIZES = vec3(83.0, 14.6, 2.9);
    vec3 strengths = vec3(0.85, 0.9, 0.6) * (1.0 - smoothstep(SIZES / 110.0, SIZES / 22.0, vec3(pixel)));
    Grain sum = NO_GRAIN;
    vec3 sizes = SIZES;
    do {
        Grain grain = projected(CRAG, mean, at, axes, sizes.x);
        // An octave that is much magnified is a blur, so it gives way to the finer ones.
        float strength = strengths.x * mix(0.45, 1.0, smoothstep(0.0, sizes.x / 900.0, pixel));
        sum = Grain(sum.factor * mix(vec3(1.0), grain.factor, strength), sum.tilt + strength * grain.tilt);
        sizes = sizes.yzx;
        strengths = vec3(strengths.yz, 0.0);
    } while (strengths.x > 0.0);
    return Grain(max(sum.factor, 0.1), sum.tilt);
}

// Rock, projected along the three axes, so that no cliff stretches it.
Grain rock_face(Footprint at, vec3 normal, float pixel) {
    vec3 weights = normal * normal * vec3(1.0, 1.0, 0.6), mean = mean_colour(CRAG);
    weights = max(weights - 0.6 * max(weights.x, max(weights.y, weights.z)), 0.0);
    weights /= weights.x + weights.y + weights.z;
    Grain sum = Grain(vec3(0.0), vec3(0.0));
    do {
        vec3 axis = weights.x > 0.0 ? vec3(1, 0, 0) : weights.y > 0.0 ? vec3(0, 1, 0) : vec3(0, 0, 1);
        Grain grain = crag(mean, at, mat2x3(1.0 - axis.x, axis.x, 0.0, 0.0, axis.z, 1.0 - axis.z), pixel);
        float weight = dot(weights, axis);
        sum = Grain(sum.factor + weight * grain.factor, sum.tilt + weight * grain.tilt);
        weights *= 1.0 - axis;
    } while (weights.x + weights.y + weights.z > 0.0);
    return Grain(sum.factor, 0.9 * (sum.tilt - normal * dot(sum.tilt, normal)));
}

// Find the two layers besides rock that have the most. Their shares are given less that of the third, so that
// nothing jumps where it overtakes one of them.
void two_largest(float shares[SHARE_COUNT], out ivec2 layers, out vec2 amounts) {
    vec3 top = vec3(0.0);
    layers = ivec2(GRASS);
    for (int which = 0; which < SHARE_COUNT; which++) {
        float share = which == ROCK ? 0.0 : shares[which];
        layers = share > top.x ? ivec2(which, layers.x) : share > top.y ? ivec2(layers.x, which) : layers;
        top = vec3(max(top.x, share), clamp(share, top.y, top.x), clamp(share, top.z, top.y));
    }
    amounts = top.xy - top.z + vec2(1e-4, 0.0);
    amounts *= (1.0 - shares[ROCK]) / (amounts.x + amounts.y);
}

// Add the layers' detail to a page's albedo and normal. `amount` scales it all, and `litter` is the share of the
// forest's floor, of which the part `leafy` is dead leaves and the rest is moss.
CloseUp close_up(vec3 albedo, vec3 normal, float litter, float leafy, float amount) {
    float shares[SHARE_COUNT], fade = clamp(page_uv.z, 0.0, 1.0), pixel = length(position) / focal;
    vec3 land_normal, in_shares = vec3(page_uv.xy, 2.0 * page_slot);
    unpack_shares(textureLod(page_shares, in_shares, fade), textureLod(page_shares, in_shares + vec3(0, 0, 1), fade),
        litter * leafy, shares, land_normal);
    Footprint at = Footprint(position + mod(eye_in_detail, PERIOD), dFdx(position), dFdy(position));
#ifndef ANISOTROPIC
    // At a glancing angle, blur is worse than a little shimmer.
    at.across *= min(2.0 * pixel * inversesqrt(dot(at.across, at.across) + 1e-12), 1.0) * 0.5 + 0.4;
    at.down *= min(2.0 * pixel * inversesqrt(dot(at.down, at.down) + 1e-12), 1.0) * 0.5 + 0.4;
#endif
    vec3 noise = texture(variation, (at.place.xy + 0.5 * at.place.z) / 64.0).rgb * 2.0 - 1.0;

    ivec2 layers;
    vec3 weights = vec3(0.0, 0.0, shares[ROCK]);
    two_largest(shares, layers, weights.xy);
    float near = amount * (1.0 - smoothstep(0.08, 0.3, pixel));
    mat3 means = mat3(mean_colour(layers.x), mean_colour(layers.y), 0.7 * mean_colour(ROCK));
    Grain first = NO_GRAIN, second = NO_GRAIN, rock = NO_GRAIN;
    if (near > 0.0) {
        // The loops here are tested at their ends. llvmpipe skips no branch, but does leave such a loop.
        int left = weights.y > 0.0 ? 2 : 1;
        do {
            second = first;
            vec3 mean = left == 2 ? means[1] : means[0];
            first = mixed(NO_GRAIN, lying(left == 2 ? layers.y : layers.x, mean, at, noise.r), near);
        } while (--left > 0);
    }
    at.place.z += 0.5 * noise.b;
    if (amount * weights.z > 0.0) rock = mixed(NO_GRAIN, rock_face(at, land_normal, pixel), amount);

    // The higher layer takes the pixel. The page has blended their colours, and that is undone.
    // What is loose settles on the rock's ledges, and snow has the cleanest edge.
    vec3 heights = vec3(first.factor.g, second.factor.g, rock.factor.g * exp(-2.5 * rock.tilt.z));
    heights.xy *= heights.xy * exp(1.2 * noise.g + sin(2.4 * vec2(layers)) * noise.r);
    heights *= weights;
    float sharpness = mix(4.0 + 14.0 * smoothstep(0.0, 0.1, shares[DRIFT]), 1.5, smoothstep(0.0, 0.25, pixel));
    vec3 sharp = pow(heights / max(heights.x, max(heights.y, heights.z)) + 1e-6, vec3(sharpness));
    sharp = mix(weights, sharp / (sharp.x + sharp.y + sharp.z), near);
    albedo *= (means * sharp) / (means * weights);
    float snow = near * dot(sharp.xy, vec2(equal(layers, ivec2(DRIFT))));
    albedo = mix(albedo, SNOW_TINT * mean_colour(SNOW), snow * (1.0 - smoothstep(0.85, 1.0, shares[DRIFT])));
    // The tone curve steepens dark ground's contrast and flattens pale ground's, and this makes up for it.
    float contrast = mix(0.85, 1.45, smoothstep(0.08, 0.4, albedo.r));
    albedo *= pow(mat3(first.factor, second.factor, rock.factor) * sharp, vec3(contrast));

    // Grit, for what is so near that even the layers are magnified.
    vec3 facing = abs(land_normal);
    mat2x3 axes = facing.z > 0.6 ? FROM_ABOVE : mat2x3(vec2(facing.x < facing.y, facing.x >= facing.y), 0, 0, 0, 1);
    vec3 grit = textureGrad(variation, at.place * axes * 6.0, at.across * axes * 6.0, at.down * axes * 6.0).rgb - 0.5;
    grit *= amount * (1.0 - 0.7 * snow) * (1.0 - smoothstep(0.002, 0.008, pixel));
    albedo *= 1.0 + 0.9 * grit.r;

    // The page's own normal map is a blur from here, and on a cliff it is stretched.
    normal = mix(normal, land_normal, max(litter, 0.75 * near * sharp.z));
    normal = normalize(normal + mat3(first.tilt, second.tilt, rock.tilt) * sharp + axes * (0.6 * grit.rg));
    return CloseUp(min(albedo, 0.9), normal, snow, sharp.z, noise.g);
}

// The part of the key light that snow's crystals flash at the eye. Each cell of a fine grid holds one that faces
// its own way, and glints over a few degrees. They fade out before they are smaller than a pixel.
float sparkle() {
    const float CELL = 1.0 / 64.0;
    vec3 cell = (position + mod(eye_in_detail, 16.0)) / CELL;
    uvec2 bits = uvec2(ivec2(floor(cell.xy)) & 1023) * uvec2(1597334673u, 3812015801u);
    uint hash = (bits.x ^ bits.y) * 1597334673u;
    hash = (hash ^ hash >> 15) * 2246822519u;
    vec3 facing = vec3(uvec3(hash >> 24, hash >> 16, hash >> 8) & 255u) / 127.5 - 1.0;
    float aligned = dot(normalize(facing), normalize(key - normalize(position) + 1e-6));
    float pixel = length(position) / (focal * CELL);  // in cells
    float inside = 1.0 - smoothstep(0.0, clamp(1.3 * pixel, 0.1, 0.5), length(fract(cell.xy) - 0.5));
    return 4.0 * inside * smoothstep(0.975, 1.0, aligned) * (1.0 - smoothstep(0.4, 1.1, pixel));
}
