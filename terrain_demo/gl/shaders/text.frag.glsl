uniform sampler2D glyphs;

in vec2 in_atlas;
flat in vec4 ink;
out vec4 pixel;

void main() {
    pixel = vec4(ink.rgb, ink.a * sqrt(texelFetch(glyphs, ivec2(in_atlas), 0).r));
}
