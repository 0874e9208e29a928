// What follows from a particle's neighbourhood alone: density, the walls' share, the DFSPH factor.
#pragma once

#include "server/fluid/physics/step.h"
#include "server/fluid/physics/tension.h"

// With fewer neighbours than this a particle is spray. Beside a wall it needs fewer.
enum { SPRAY_NEIGHBORS = 12 };

typedef struct NeighborSums {
    int count;
    float density;
    Vec3 gradient;
    float gradient_squares;
} NeighborSums;

PORTABLE void find_walls(const World *world, int i)
{
    world->particles.wall[i] = walls_at(&world->model, vec4_xyz(world->particles.now.position[i]));
}

// Comes after find_walls.
PORTABLE void finish_density(const World *world, int i, NeighborSums sums)
{
    const Model *model = &world->model;
    const Particles *particles = &world->particles;
    Vec4 wall = particles->wall[i];
    particles->density[i] = model->self_density + sums.density + wall.w;
    particles->neighbors[i] = (uint8_t)sums.count;
    particles->now.position[i].w =
        (float)sums.count >= SPRAY_NEIGHBORS * room_beside(wall) ? 1.0f : 0.0f;

    // DFSPH's factor is one over the pressure matrix's diagonal. Each of its two parts is weighted
    // here by how far an eigenvalue can exceed it, which keeps the scaled matrix's below one.
    Vec3 total = vec3_add(sums.gradient, vec4_xyz(wall));
    float bound = 2 * vec3_dot(total, total) + model->stiffest_mode * sums.gradient_squares;
    particles->gradient_sum[i] = vec4(total, 1 / (bound + 0.02f));

    Vec4 surface = surface_at(sums.gradient, wall);
    particles->stress[i] = vec4(vec3_scale(vec4_xyz(surface), sqrtf(surface.w)), surface.w);
}
