// A glyph from the atlas. A label with a probe fades as the world hides it.
uniform sampler2D glyphs, depth_mask;

in vec2 in_atlas;
flat in vec4 ink;
flat in int masked_by;
out vec4 pixel;

void main() {
    float clear = masked_by < 0 ? 1.0 : texelFetch(depth_mask, ivec2(masked_by, 0), 0).r;
    pixel = vec4(ink.rgb, clear * ink.a * pow(texelFetch(glyphs, ivec2(in_atlas), 0).r, 0.7));
}
