// What all shaders share for a frame; frame_block.py fills it. Positions are relative to the eye.
layout(std140) uniform Frame {
    vec3 sun;
    vec3 sunlight;
    vec3 skylight;
    vec3 zenith;
    vec3 horizon;
    vec4 glow;

    mat4 clip_matrix;
    vec3 view_right;    float far;
    vec3 view_up;       float focal;
    vec3 view_forward;  float page_range;
    vec2 cell;          vec2 eye_fraction;   // the eye is at eye_sample + eye_fraction, in cells
    vec3 eye_in_detail;  float eye_height;
    vec2 map_end;       float skirt_slope;   float skirt_limit;
    vec2 eye_in_clouds; float seconds;       float edge_mist;   // metres of a map's rim
    uvec2 eye_place;    vec2 map_start;      // in cells from the eye, as map_end is
    uvec2 eye_sample;   float fog_density;  float fog_falloff;
};
