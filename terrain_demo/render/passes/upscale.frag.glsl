// Resamples the lower-left part of a texture to fill the viewport. upscale.py chooses the filter.
uniform sampler2D base_texture;
uniform vec2 source_size;  // the texels that hold the picture
uniform vec2 texel_size;   // one texel in texture coordinates
uniform vec2 pixel_size;   // one output pixel in texels
uniform int taps;          // along its side, for averaging

in vec2 at;  // in texels
out vec4 pixel;

const float SHARPNESS = 0.6;  // 0 is plain bilinear filtering

// One bilinear fetch, which never reaches the texels beyond the picture.
vec3 fetch(vec2 texel) {
    return textureLod(base_texture, min(texel, source_size - 0.5) * texel_size, 0.0).rgb;
}

// The mean over the output pixel.
vec3 averaged() {
    vec3 sum = vec3(0.0);
    for (int row = 0; row < taps; row++) {
        for (int column = 0; column < taps; column++) {
            sum += fetch(at + pixel_size * ((vec2(column, row) + 0.5) / float(taps) - 0.5));
        }
    }
    return sum / float(taps * taps);
}

// The Catmull-Rom spline through 4 x 4 texels, in five fetches. The two middle texels on each axis share
// a bilinear fetch, and the corners, which weigh almost nothing, are left out.
vec3 bicubic() {
    vec2 first = floor(at - 0.5) + 0.5, t = at - first, s = 1.0 - t;
    vec2 before = -0.5 * t * s * s, after = -0.5 * s * t * t, between = 1.0 - before - after;
    vec2 middle = first + t * (0.5 + t * (2.0 - 1.5 * t)) / between;
    vec3 centre = fetch(middle);
    vec3 left = fetch(vec2(first.x - 1.0, middle.y)), right = fetch(vec2(first.x + 2.0, middle.y));
    vec3 below = fetch(vec2(middle.x, first.y - 1.0)), above = fetch(vec2(middle.x, first.y + 2.0));
    vec4 weights = vec4(before.x, after.x, before.y, after.y) * between.yyxx;
    float centre_weight = between.x * between.y;
    vec3 colour = (centre * centre_weight + mat4x3(left, right, below, above) * weights)
        / (centre_weight + dot(weights, vec4(1.0)));
    // The spline overshoots at an edge, which would draw a halo along the skyline.
    return clamp(
        colour,
        min(centre, min(min(left, right), min(below, above))),
        max(centre, max(max(left, right), max(below, above)))
    );
}

// One bilinear fetch, moved towards the nearest texel's centre so that it blurs less.
vec3 sharpened() {
    vec2 off_centre = fract(at) - 0.5;
    return fetch(at - off_centre * SHARPNESS * (1.0 - 2.0 * abs(off_centre)));
}

void main() {
#if defined(AVERAGED)
    pixel = vec4(averaged(), 1.0);
#elif defined(BICUBIC)
    pixel = vec4(bicubic(), 1.0);
#else
    pixel = vec4(sharpened(), 1.0);
#endif
}
