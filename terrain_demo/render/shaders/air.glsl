// How clear air scatters light. Coefficients are for a kilometre at the ground, and heights are in kilometres.
const vec3 RAYLEIGH = vec3(6.6, 12.6, 31.0) * 1e-3;
const float RAYLEIGH_HEIGHT = 8.0, MIE = 0.01, MIE_HEIGHT = 1.2;

// The phase functions of molecules and of aerosols, times pi. The second is Schlick's, with a little backscatter.
vec2 phases(float towards_light) {
    float narrow = 1.0 - 0.82 * towards_light;
    return vec2(0.1875 * (1.0 + towards_light * towards_light), 0.06 / (narrow * narrow) + 0.07);
}

float signed_root(float x) {
    return x * inversesqrt(abs(x) + 1e-12);
}

float luminance(vec3 colour) {
    return dot(colour, vec3(0.25, 0.65, 0.1));
}

// Wind leans the facets of far water towards the eye, so they mirror a higher sky, and less of it.
const float ROUGH_LIFT = 0.16, ROUGH_REFLECTANCE = 0.5;
