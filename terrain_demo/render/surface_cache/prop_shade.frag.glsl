// One prop's shadow, from four taps of the shadow map, in the blue channel of a page's shadow mask.
uniform sampler2D shape;
uniform sampler2DShadow shadow_map;
uniform mat4x3 to_shadow_map;  // from the page's u and v, and height
uniform vec3 square;           // the prop's part of the map: its middle, and half its side
uniform float texel;

in vec2 uv;
out vec4 pixel;

void main() {
    float height = texture(shape, uv).z + 0.4, sunny = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        vec3 at = to_shadow_map * vec4(uv + (vec2(tap & 1, tap >> 1) - 0.5) * 0.7 * texel, height, 1.0);
        bool outside = any(greaterThan(abs(at.xy - square.xy), square.zz));
        sunny += outside ? 1.0 : textureLod(shadow_map, vec3(at.xy, min(at.z, 0.999)), 0.0);
    }
    pixel = vec4(1.0, 1.0, sunny / 4.0, 1.0);
}
