#version 330 core
// One instance for each chunk that Panda chose. Panda also offers a factor for morphing towards
// the coarser level. It is left unused: morphing adds pixel error and saves no triangles.

uniform struct {
    sampler2D data_texture;  // per chunk: south-west sample, samples per quad, morph factor
    sampler2D heightfield;
    int view_index;
    int terrain_size;
    int chunk_size;
} ShaderTerrainMesh;

uniform mat4 clip_matrix;  // from a position relative to the eye
uniform vec3 extent;       // metres of a cell, a cell, and the heightfield's full range
// The eye is split into a sample and the metres from it, so that float32 is exact near the camera.
uniform vec2 eye_sample;
uniform vec3 eye_offset;

in vec4 p3d_Vertex;  // xy from 0 to 1; z is -1 / chunk_size on the skirt, else 0
out vec2 map_uv;

void main() {
    vec4 chunk = texelFetch(ShaderTerrainMesh.data_texture, ivec2(gl_InstanceID, ShaderTerrainMesh.view_index), 0);
    float samples = float(ShaderTerrainMesh.terrain_size);
    vec3 local = p3d_Vertex.xyz * (chunk.z * float(ShaderTerrainMesh.chunk_size));
    vec2 grid = chunk.xy + local.xy;
    float ground = texelFetch(ShaderTerrainMesh.heightfield, ivec2(min(grid, samples - 1.0)), 0).r;
    vec3 position = vec3(grid - eye_sample, ground + local.z / samples) * extent - eye_offset;
    gl_Position = clip_matrix * vec4(position, 1.0);
    map_uv = (grid + 0.5) / samples;
}
