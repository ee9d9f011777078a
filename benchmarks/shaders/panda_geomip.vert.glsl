#version 330 core
// GeoMipTerrain's blocks are ordinary meshes, each with a matrix of its own.

uniform mat4 clip_matrix, p3d_ModelMatrix;
uniform vec3 extent, eye_offset;
uniform vec2 eye_sample;

in vec4 p3d_Vertex;
out vec2 map_uv;

void main() {
    vec3 from_corner = (p3d_ModelMatrix * p3d_Vertex).xyz;
    gl_Position = clip_matrix * vec4(from_corner - vec3(eye_sample * extent.xy, 0.0) - eye_offset, 1.0);
    map_uv = vec2(0.0);
}
