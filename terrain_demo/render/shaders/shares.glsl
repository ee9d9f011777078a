// A page's shares are two layers of an array of their own. They say how much of each layer lies at a texel,
// from 0 to 1, and hold the land's normal with no normal map in it. Snow and sand seldom meet, so they share
// a channel. Litter lies under the page's canopy, and what is left over is grass.

const vec3 SNOW_TINT = vec3(0.72, 0.76, 0.84);

void pack_shares(float shares[SHARE_COUNT], vec3 normal, out vec4 first, out vec4 second) {
    first = vec4(shares[ROCK], shares[SCREE], shares[GRAVEL], shares[SOIL]);
    second = vec4(shares[HEATH], 0.5 + 0.5 * (shares[SNOW] - shares[SAND]), 0.5 + 0.5 * normal.xy);
}

void unpack_shares(vec4 first, vec4 second, float litter, out float shares[SHARE_COUNT], out vec3 normal) {
    float snow = 2.0 * second.g - 1.0;
    shares[ROCK] = first.r;
    shares[SCREE] = first.g;
    shares[GRAVEL] = first.b;
    shares[SOIL] = first.a;
    shares[HEATH] = second.r;
    shares[DRIFT] = max(snow - 0.01, 0.0) / 0.99;
    shares[SAND] = max(-snow - 0.01, 0.0) / 0.99;
    shares[LITTER] = litter;
    shares[GRASS] = max(1.0 - dot(first, vec4(1.0)) - second.r - abs(snow) - litter, 0.0);
    shares[FOREST] = shares[SNOW] = shares[CRAG] = 0.0;
    vec2 tilt = 2.0 * second.ba - 1.0;
    normal = normalize(vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.004))));
}
