// The picture's last step in linear light: it gains its bloom, and is mapped to the display.
#include "tone.glsl"

uniform sampler2D base_texture, bloom;
uniform float bloom_strength;

in vec2 uv;
out vec4 pixel;

void main() {
    vec3 light = texelFetch(base_texture, ivec2(gl_FragCoord.xy), 0).rgb, spread = textureLod(bloom, uv, 0.0).rgb;
    // Only what is bright blooms, so that shadows stay deep and colours true.
    light = max(light, 0.0) + bloom_strength * spread * smoothstep(0.3, 2.0, max(spread.r, max(spread.g, spread.b)));
    // Dithering by one 8-bit step hides the bands in the sky.
    pixel = vec4(to_display(light) + (pixel_noise(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
}
