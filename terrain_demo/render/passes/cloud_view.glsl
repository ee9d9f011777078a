// The clouds and sun shafts before a pixel, from their smaller picture: their light, and in alpha what passes.
uniform sampler2D cloud_view, scene_nearness;

// Nine texels are blended so that odd and even ones count alike, which cancels the march's jitter.
// Those whose rays ended at another depth count for little, so that an edge of the land stays sharp.
vec4 clouds_before(float nearness) {
    vec2 at = (gl_FragCoord.xy - 0.5) / cloud_divisor;
    ivec2 middle = ivec2(at + 0.5), last = textureSize(cloud_view, 0) - 1;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int tap = 0; tap < 9; tap++) {
        ivec2 texel = clamp(middle + ivec2(tap % 3, tap / 3) - 1, ivec2(0), last);
        float there = texelFetch(scene_nearness, texel * int(cloud_divisor), 0).r;
        float apart = abs(there - nearness) / (there + nearness + 1e-9);
        vec2 side = vec2(tap % 3, tap / 3) - 1.0, part = 0.5 - 0.25 * abs(side) + 0.5 * side * (at - vec2(middle));
        float weight = part.x * part.y / (1.0 + 3000.0 * apart * apart * apart) + 1e-9;
        sum += weight * texelFetch(cloud_view, texel, 0);
        total += weight;
    }
    return sum / total;
}
