// A corner of a raindrop's streak or a snowflake. Drops fill two boxes round the eye, and wrap round in them.
#include "frame.glsl"
#include "daylight.glsl"
#include "quad.glsl"
#include "shadows.glsl"
#include "tone.glsl"

out vec2 in_drop;
flat out vec4 colour;

const float SHUTTER = 0.022;  // seconds

void main() {
    uint number = uint(gl_VertexID / 6);
    in_drop = quad_corner() * 2.0 - 1.0;
    uvec4 bits = uvec4(number * 747796405u + 2891336453u);
    bits = (bits ^ bits >> 15) * uvec4(2246822519u, 3266489917u, 668265263u, 374761393u);
    vec4 random = vec4(((bits ^ bits >> 13) * 2654435761u) >> 8) / 16777216.0;

    bool is_snow = random.w * (rain + snow) >= rain;
    float box = (number & 1u) == 0u ? 16.0 : 64.0;
    float fall = (is_snow ? 1.024 : 8.192) * (1.0 + 0.25 * float(number >> 1 & 3u));
    vec3 sway = is_snow ? 0.3 * sin(seconds * 1.2566 + random.yzx * 40.0) : vec3(0.0);
    vec3 moved = vec3(wind_drift, -fall * seconds) + sway - eye_in_detail;
    vec3 middle = (fract(random.xyz + moved / box) - 0.5) * box;

    float distance = length(middle), width = (is_snow ? 0.012 : 0.0022) * sqrt(box / 16.0);
    // A drop that is thinner than a pixel is drawn a pixel wide, and fainter.
    float drawn = max(width, 0.9 * distance / focal);
    vec3 streak = vec3(wind, -fall) * (is_snow ? 0.002 : 0.5 * SHUTTER * sqrt(box / 16.0));
    vec3 across = normalize(cross(streak, middle) + 1e-9), along = normalize(cross(middle, across));
    gl_Position = clip_matrix * vec4(middle + across * drawn * in_drop.x + (streak + along * drawn) * in_drop.y, 1.0);
    gl_Position.z = max(gl_Position.z, -0.999 * gl_Position.w);  // the near plane is as far out as the land allows

    float strength = (1.0 - smoothstep(0.35, 0.5, distance / box)) * smoothstep(0.3, 1.0, distance);
    strength *= 1.0 - smoothstep(cloud_base, cloud_base + 300.0, eye_height);
    strength *= open_above(middle);
    colour = vec4(finished(sky_light * (is_snow ? 1.7 : 0.9)), strength * sqrt(width / drawn) * (is_snow ? 0.9 : 0.3));
}
