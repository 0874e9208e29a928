// The water around any point.
#pragma once

#include "server/fluid/physics/density.h"

typedef struct Sample {
    float wetness;  // the share of the room there that water fills: a half at the surface
    float pressure; // p/ρ, m²/s²: a plain sum, as the water on a wall bears for the wall too
    Vec3 velocity;  // as particles keep it
} Sample;

PORTABLE Sample sample_water(const World *world, Vec3 point)
{
    const Kernel *kernel = &world->model.kernel;
    const Cells *cells = &world->particles.cells;
    const ParticleState *now = &world->particles.now;
    Sample sample = {0, 0, vec3(0, 0, 0)};
    float total = 0;
    for (int run = 0, key = cells_key(cells, point); run < 9; run++) {
        const int *start = &cells->start[cells_run(cells, key, run)];
        for (int j = start[-1]; j < start[2]; j++) {
            Vec3 toward = vec3_sub(vec4_xyz(now->position[j]), point);
            if (vec3_dot(toward, toward) >= kernel->support * kernel->support)
                continue;
            float weight = kernel_pair(kernel, toward).density;
            sample.pressure += weight * now->pressure[j];
            sample.velocity = vec3_add_scaled(sample.velocity, vec4_xyz(now->velocity[j]), weight);
            total += weight;
        }
    }
    if (total > 0) {
        sample.wetness = total / max_f(1 - walls_at(&world->model, point).w, 0.5f);
        sample.velocity = vec3_scale(sample.velocity, 1 / total);
    }
    return sample;
}
