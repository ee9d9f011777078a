// A vertex of a tree, seen without perspective.
uniform mat3 view;
uniform float span;

in vec4 corner, uv, normal, colour;
out vec4 texel;
out vec3 facing, tint;
out float above_ground;

void main() {
    gl_Position = vec4(view * (corner.xyz - vec3(0.0, 0.0, 0.5)) * vec3(2.0 / span, 2.0 / span, -1.0), 1.0);
    texel = uv;
    above_ground = corner.z;
    facing = view * (normal.xyz * 2.0 - 1.0);
    tint = model_colour(colour) * crown_shade(normal.w, uv.w);
}
