// Bloom in two steps. First the picture is shrunk. With SPREAD, its mip levels are then blurred and summed.
uniform sampler2D base_texture;

in vec2 uv;
out vec4 pixel;

vec3 round_about(float level, float texels) {
    vec3 off = vec3(texels, -texels, 0.0);
    vec2 texel = exp2(level) / vec2(textureSize(base_texture, 0));
    return 0.25 * (textureLod(base_texture, uv + off.xx * texel, level)
        + textureLod(base_texture, uv + off.xy * texel, level)
        + textureLod(base_texture, uv + off.yx * texel, level)
        + textureLod(base_texture, uv + off.yy * texel, level)).rgb;
}

void main() {
#ifdef SPREAD
    pixel = vec4(0.3 * round_about(1.0, 0.7) + 0.27 * round_about(2.0, 0.7) + 0.23 * round_about(3.0, 0.7)
        + 0.2 * round_about(4.0, 0.7), 1.0);
#else
    pixel = vec4(clamp(round_about(0.0, 1.0), 0.0, 24.0), 1.0);  // or one glint would flicker over half the picture
#endif
}
