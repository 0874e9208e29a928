// The floor's albedo: honed limestone tiles. It repeats in both directions.

const float TILES = 4.0;

float hash(ivec2 cell, int seed)
{
    uint h = uint(cell.x) * 0x8da6b343u + uint(cell.y) * 0xd8163841u + uint(seed) * 0xcb1ab31fu;
    h = (h ^ (h >> 15)) * 0x2c1b3c6du;
    h = (h ^ (h >> 12)) * 0x297a2d39u;
    return float((h ^ (h >> 15)) >> 8) / 8388608.0 - 1.0;
}

float value_noise(vec2 at, int seed)
{
    ivec2 cell = ivec2(floor(at));
    vec2 f = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(hash(cell, seed), hash(cell + ivec2(1, 0), seed), f.x),
               mix(hash(cell + ivec2(0, 1), seed), hash(cell + 1, seed), f.x), f.y);
}

float clouds(vec2 at, int seed)
{
    float sum = 0.0, height = 0.5;
    for (int i = 0; i < 5; i++) {
        sum += height * value_noise(at + 64.0, seed + i);
        at = mat2(1.7, 1.1, -1.1, 1.7) * at;
        height *= 0.68;
    }
    return sum;
}

// Thin pale lines where a cloud passes through zero, which come and go.
float veins(vec2 at, int seed)
{
    float turn = 3.0 * hash(ivec2(seed), 2);
    at = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * at;
    float line = abs(clouds(at * vec2(2.2, 0.9), seed + 5));
    float strength = smoothstep(-0.2, 0.8, value_noise(2.5 * at + 9.0, seed + 11));
    return strength * (exp(-90.0 * line) + 0.35 * exp(-14.0 * line));
}

void run(ivec2 pixel, out vec4 albedo)
{
    vec2 at = TILES * (vec2(pixel) + 0.5) / vec2(target_size);
    ivec2 tile = ivec2(at);
    vec2 within = fract(at);
    int seed = 16 * (tile.x + 4 * tile.y);

    bool dark = ((tile.x + tile.y) & 1) == 1;
    vec3 stone = dark ? vec3(0.175, 0.177, 0.182) : vec3(0.245, 0.238, 0.226);
    float mottle = clouds(3.5 * within, seed), grain = value_noise(120.0 * within, seed + 8);
    float pits = smoothstep(0.8, 1.0, value_noise(75.0 * within.yx, seed + 9) + 0.3 * mottle);
    stone *= 1.0 + 0.08 * hash(tile, 1) + mottle * vec3(0.36, 0.31, 0.25) + 0.09 * grain;
    stone *= 1.0 - 0.3 * pits + 0.45 * veins(within, seed);

    // The tiles' edges are worn pale, and the joints between them lie in shadow.
    vec2 to_joint = min(within, 1.0 - within);
    float joint = min(to_joint.x, to_joint.y) + 0.002 * value_noise(45.0 * within, seed + 10);
    stone *= 1.0 + 0.22 * (1.0 - smoothstep(0.008, 0.02, joint));
    vec3 grout = vec3(0.045, 0.043, 0.04) * (1.0 + 0.3 * grain);
    albedo = vec4(mix(grout, stone, smoothstep(0.003, 0.009, joint)), 1);
}
