#version 330 core

uniform sampler2D light_map;

in vec2 map_uv;
out vec4 colour;

void main() {
    colour = vec4(vec3(0.55, 0.6, 0.45) * texture(light_map, map_uv).r, 1.0);
}
