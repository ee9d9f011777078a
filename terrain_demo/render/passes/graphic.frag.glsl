// A word from its distance field, a rounded plate, or a sprite. The result is premultiplied.
uniform sampler2D glyphs;

in vec2 at;
flat in vec4 ink, bounds;
flat in vec3 shape;  // in pixels: a word's em, outline and halo, or a plate's radius, margin and softness
flat in int drawn_as;
out vec4 pixel;

const int PLATE = 2;  // the ink and the edge of a word come before it, and a sprite after

// Pixels from the word's ink, negative inside it.
float from_ink(vec2 texel) {
    texel = clamp(texel, bounds.xy + 0.5, bounds.xy + bounds.zw - 0.5);
    float level = textureLod(glyphs, texel / vec2(textureSize(glyphs, 0)), 0.0).r;
    return (FIELD_REACH - level * (FIELD_REACH + FIELD_DEPTH)) * shape.x;
}

float word_cover(vec2 texels_a_pixel) {
    if (shape.z > 0.0) {
        float clear = clamp((from_ink(at) - shape.y) / shape.z, 0.0, 1.0);
        return (1.0 - clear) * (1.0 - clear);
    }
    // Four samples keep stems that are thinner than a pixel steady as they move.
    vec2 a = vec2(0.125, 0.375) * texels_a_pixel, b = vec2(0.375, -0.125) * texels_a_pixel;
    vec4 outside = vec4(from_ink(at + a), from_ink(at - a), from_ink(at + b), from_ink(at - b)) - shape.y;
    return pow(dot(clamp(0.5 - 2.0 * outside, 0.0, 1.0), vec4(0.25)), 0.8);
}

float plate_cover() {
    vec2 past = abs(at) - (0.5 * bounds.zw - shape.y - shape.x);
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - shape.x;
    float cover = clamp(0.5 - outside / (1.0 + shape.z), 0.0, 1.0);
    return shape.z > 0.0 ? smoothstep(0.0, 1.0, cover) : cover;
}

void main() {
    vec2 texels_a_pixel = fwidth(at);
    if (drawn_as < PLATE) pixel = ink * word_cover(texels_a_pixel);
    else if (drawn_as == PLATE) pixel = ink * plate_cover();
    else pixel = ink * textureLod(glyphs, at, 0.0);
}
