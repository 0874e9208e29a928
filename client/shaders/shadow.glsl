// Starts the caustic map with the key light that misses the container. Its edge is as soft as
// that of the photons which fill the shadow in.

uniform sampler2D second_source; // `carried` of photons.glsl

void run(ivec2 pixel, out vec4 light)
{
    vec2 in_square = floor_point((vec2(pixel) + 0.5) / vec2(target_size)) * key_axes() / KEY_SQUARE;
    vec2 uv = 0.5 + 0.5 * in_square, aside = 0.7 / vec2(textureSize(second_source, 0));
    float blocked = 0.0;
    for (int i = 0; i < 4; i++)
        blocked += textureLod(second_source, uv + aside * (2.0 * vec2(i & 1, i >> 1) - 1.0), 0.0).a;
    light = vec4(largest(abs(in_square.xyy)) < 1.0 ? 1.0 - 0.25 * blocked : 1.0);
}
