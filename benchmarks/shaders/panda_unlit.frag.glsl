#version 330 core

out vec4 colour;

void main() {
    colour = vec4(0.55, 0.6, 0.45, 1.0);
}
