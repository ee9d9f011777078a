#version 330 core

out vec4 depth;

void main() {
    depth = vec4(1.0 / gl_FragCoord.w);  // clip w is metres along the view axis
}
