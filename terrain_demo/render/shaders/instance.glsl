// A vertex of a model that is drawn by instancing. assets/flora.py and visibility/instances.py pack them.
in vec4 corner, uv, normal, colour;
in vec4 look;
in vec2 slope;

// Turn a vector about z, by an angle of the instance's own.
vec3 turned(vec3 vector) {
    float angle = 1000.0 * look.z, cosine = cos(angle), sine = sin(angle);
    return vec3(cosine * vector.x - sine * vector.y, sine * vector.x + cosine * vector.y, vector.z);
}

// Shear an offset from the instance's foot, so that what was level follows the ground.
vec3 on_slope(vec3 offset) {
    return vec3(offset.xy, offset.z + dot(slope, offset.xy));
}
