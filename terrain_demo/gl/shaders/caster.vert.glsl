in vec3 in_shadow_map;

void main() {
    gl_Position = vec4(in_shadow_map * 2.0 - 1.0, 1.0);
}
