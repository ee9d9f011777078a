// A vertex of a model that is drawn by instancing. assets/flora.py and visibility/instances.py pack them.
in vec4 corner, uv, normal, colour;
in vec4 look;
in vec2 slope;

// Turn a vector about z, by an angle of the instance's own.
vec3 turned(vec3 vector) {
    float angle = 1000.0 * look.z, cosine = cos(angle), sine = sin(angle);
    return vec3(cosine * vector.x - sine * vector.y, sine * vector.x + cosine * vector.y, vector.z);
}

// Tip a vector over so that what was level follows the ground. Plants are only sheared, and stay upright.
vec3 on_slope(vec3 vector) {
    vec3 up = normalize(vec3(-slope, 1.0));
    float uphill = dot(up.xy, vector.xy);
    vec3 tipped = vec3(vector.xy + up.xy * (vector.z - uphill / (1.0 + up.z)), up.z * vector.z - uphill);
    return mix(tipped, vec3(vector.xy, vector.z + dot(slope, vector.xy)), uv.w);
}
