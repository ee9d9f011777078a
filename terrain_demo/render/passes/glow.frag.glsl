// The shapes of the sun's glare, the lens flare and the halos of lamps.
in vec2 in_disc;
flat in vec3 light;
flat in int shape;
out vec4 pixel;

// For a six-bladed iris: the distance to the nearest of its three diffraction spikes, and the hexagonal radius.
vec2 blades(vec2 at) {
    vec3 along = abs(at * mat3x2(0.966, 0.259, 0.259, 0.966, -0.707, 0.707));
    return vec2(min(along.x, min(along.y, along.z)), max(along.x, max(along.y, along.z)));
}

void main() {
    float radius = length(in_disc), inside = max(1.0 - radius, 0.0);
    vec2 iris = blades(in_disc);
    vec3 glow;
    if (shape == STAR) {
        float rays = inside * inside / (1.0 + 9000.0 * iris.x * iris.x / (0.25 + 2.0 * radius));
        glow = vec3(inside * (0.42 * inside + 0.9 / (1.0 + 160.0 * radius * radius) + 0.5 * rays));
    } else if (shape == DISC) {
        glow = vec3((1.0 - smoothstep(0.7, 0.86, mix(iris.y, radius, 0.3))) * (0.65 + 0.6 * radius));
    } else if (shape == RING) {
        glow = max(1.0 - abs(radius - vec3(0.88, 0.83, 0.78)) / 0.11, 0.0);
    } else {
        glow = vec3(inside * inside * (0.45 + 3.0 / (1.0 + 70.0 * radius * radius)));
    }
    vec3 lit = light * glow;
    // What is too bright for one channel spills into the others, so a lamp's core is white.
    pixel = vec4(min(lit + 0.4 * max(max(lit.r, max(lit.g, lit.b)) - 1.0, 0.0), 1.0), 0.0);
}
