// The cached pairs, and sums over them. These passes are bound by memory, so a pair is packed into
// 64 bits: from the top, a gradient of three 13-bit integers, then a 25-bit index.
#pragma once

#include "server/fluid/cuda/team.cuh"
#include "server/fluid/physics/tension.h"

enum { INDEX_BITS = 25, GRADIENT_BITS = 13, GRADIENT_MAX = (1 << (GRADIENT_BITS - 1)) - 1 };

TEAMWORK uint2 pack_pair(int3 gradient, int neighbor)
{
    unsigned mask = (1u << GRADIENT_BITS) - 1;
    unsigned long long bits = (unsigned)gradient.x & mask;
    bits = bits << GRADIENT_BITS | ((unsigned)gradient.y & mask);
    bits = bits << GRADIENT_BITS | ((unsigned)gradient.z & mask);
    bits = bits << INDEX_BITS | (unsigned)neighbor;
    return make_uint2((unsigned)bits, (unsigned)(bits >> 32));
}

template <typename Visit> TEAMWORK void visit_pair(unsigned low, unsigned high, Visit visit)
{
    int x = (int)high >> (32 - GRADIENT_BITS);
    int y = (int)(high << GRADIENT_BITS) >> (32 - GRADIENT_BITS);
    int z = (int)__funnelshift_l(low, high, 2 * GRADIENT_BITS) >> (32 - GRADIENT_BITS);
    visit(vec3((float)x, (float)y, (float)z), (int)(low & ((1u << INDEX_BITS) - 1)));
}

// Particle i's entries are this one, and every WARPth after it.
TEAMWORK uint4 *first_entry(const PairStore &pairs, int i)
{
    return pairs.entries + (size_t)(i / WARP) * pairs.depth * WARP + i % WARP;
}

// Calls visit(gradient, neighbor), with the gradient in packed units.
template <typename Visit> TEAMWORK void for_each_pair(const Team *team, int i, Visit visit)
{
    const uint4 *entries = first_entry(team->pairs, i);
    int count = (team->neighbors[i] + 1) / 2;
#pragma unroll 4
    for (int k = 0; k < count; k++) {
        uint4 entry = __ldg(entries + k * WARP);
        visit_pair(entry.x, entry.y, visit);
        visit_pair(entry.z, entry.w, visit);
    }
}

// One 128-bit load, even where the fourth component goes unused.
TEAMWORK Vec4 load(const Vec4 *from)
{
    float4 value = *(const float4 *)from;
    return {value.x, value.y, value.z, value.w};
}

TEAMWORK void sum_outflow(const Team *team, int i, const Vec4 *velocity, float *outflow)
{
    float sum = 0;
    for_each_pair(team, i, [&](Vec3 gradient, int j) {
        sum += vec3_dot(gradient, vec4_xyz(load(velocity + j)));
    });
    *outflow = sum * team->pairs.unit;
}

TEAMWORK void sum_pushes(const Team *team, int i, const float *impulse, Vec4 *pushes)
{
    Vec3 sum = {};
    for_each_pair(team, i,
                  [&](Vec3 gradient, int j) { sum = vec3_add_scaled(sum, gradient, impulse[j]); });
    *pushes = vec4(vec3_scale(sum, team->pairs.unit), 0);
}

TEAMWORK void sum_flow(const Team *team, int i, const Vec4 *velocity, Flow *flow)
{
    Vec3 weighted = {};
    float surface = 0, couplings = 0, outflow = 0, unit = team->pairs.unit;
    for_each_pair(team, i, [&](Vec3 gradient, int j) {
        Vec4 other = load(velocity + j);
        float coupling = vec3_length(gradient);
        weighted = vec3_add_scaled(weighted, vec4_xyz(other), coupling);
        surface += coupling * other.w;
        couplings += coupling;
        outflow += vec3_dot(gradient, vec4_xyz(other));
    });
    *flow = {vec4(vec3_scale(weighted, unit), surface * unit), couplings * unit, outflow * unit};
}

TEAMWORK void sum_stress(const Team *team, int i, const Vec4 *stress, Vec4 *pull)
{
    Vec3 sum = {};
    float weight = 0;
    for_each_pair(team, i, [&](Vec3 gradient, int j) {
        Vec4 other = load(stress + j);
        sum = vec3_add(sum, surface_pull(other, gradient));
        weight += vec3_length(gradient) * other.w;
    });
    *pull = vec4(vec3_scale(sum, team->pairs.unit), weight * team->pairs.unit);
}
