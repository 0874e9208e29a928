// Blurs the caustic map by the key light's size, more the farther from the container. The first
// pass, across the light, also adds the light that missed the container; the second goes along it.

uniform sampler2D source, second_source; // the map so far, and `carried` of photons.glsl
uniform int along;

const int TAPS = 6; // on each side, half a standard deviation apart

vec3 floor_point(vec2 uv)
{
    vec2 offset = (2.0 * uv - 1.0) * caustic_half;
    vec2 at = caustic_center + offset.x * key_axes()[0].xz + offset.y * caustic_along;
    return vec3(at.x, floor_origin.y, at.y);
}

float direct_light(vec2 uv)
{
    vec2 in_square = floor_point(uv) * key_axes() / KEY_SQUARE;
    return 1.0 - textureLod(second_source, 0.5 + 0.5 * in_square, 0.0).a;
}

void run(ivec2 pixel, out vec4 color)
{
    vec2 uv = (vec2(pixel) + 0.5) / vec2(target_size);
    // About how far the light has come since it left the glass.
    float travel = max(1.3 * (length(floor_point(uv)) - 0.5), 0.15);
    vec2 way = along == 1 ? vec2(0, 1.0 / key_direction.y) : vec2(1, 0);
    vec2 stride = 0.5 * key_spread * travel * way / (2.0 * caustic_half);
    stride = max(stride, 0.3 * sign(way) / vec2(target_size));

    vec4 sum = vec4(0);
    for (int i = -TAPS; i <= TAPS; i++) {
        vec2 at = uv + float(i) * stride;
        vec3 light = textureLod(source, at, 0.0).rgb + (along == 1 ? 0.0 : direct_light(at));
        sum += exp(-0.125 * float(i * i)) * vec4(light, 1);
    }
    color = sum / sum.a;
}
