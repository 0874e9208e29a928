// What the CPU and the GPU each provide: memory, and loops over the functions of zhu_bridson.h.
#pragma once

#include "server/surface/model.h"

// What changes from one update to the next.
typedef struct SurfaceStep {
    const Vec4 *positions;
    int count;
    float particle_mass;           // a particle's volume, in cubic cells
    float previous_share;          // of the last field
    Vec3 up;                       // across the free surface, on the whole
    int first_ghost, ghost_stride; // the ghosts to aim afresh
} SurfaceStep;

typedef struct SurfaceBackend {
    // Borrows the model. On failure fills `error` and returns NULL.
    void *(*create)(const SurfaceModel *model, Error *error);
    void (*destroy)(void *state);
    // `lattice` has the domain's grid, and no node inside.
    bool (*update)(void *state, const SurfaceStep *step, Lattice *lattice, Error *error);
} SurfaceBackend;

extern const SurfaceBackend surface_on_cpu, surface_on_gpu;
