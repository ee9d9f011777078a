// A tree's colour with its own shade in it, and its normal in the picture's axes.
uniform sampler2DArray layers;

in vec4 texel;
in vec3 facing, tint;
in float above_ground;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 normal;

void main() {
    vec4 found = texture(layers, texel.xyz);
    if (found.a < LEAF_ALPHA || above_ground < 0.0) discard;
    colour = vec4(to_linear(found.rgb) * tint, 1.0);
    normal = vec4(towards_viewer(facing, vec3(0.0, 0.0, 1.0)), texel.w);
}
