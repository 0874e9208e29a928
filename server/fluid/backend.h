// The seam between the physics and a machine. A back end owns memory, the sort, the neighbour
// search, and the loops and reductions that run the functions in physics/.
#pragma once

#include "common/error.h"
#include "server/fluid/physics/pairs.h"
#include "server/fluid/physics/readings.h"

typedef struct FluidBackend FluidBackend;

// Each back end's own state begins with this.
struct FluidBackend {
    World world; // its pointers are into the back end's memory
    double seconds[PHASE_COUNT];

    // Takes world.step. The particles end sorted, with their neighbours and densities found.
    bool (*step)(FluidBackend *backend, Totals *totals, Error *error);
    void (*measure)(FluidBackend *backend, Totals *totals);
    void (*sample)(FluidBackend *backend, const Vec3 *points, int count, Sample *samples);
    // Copies from the back end's memory to the host's.
    void (*read)(FluidBackend *backend, void *to, const void *from, size_t bytes);
    void (*destroy)(FluidBackend *backend);
};

// Room for twice the neighbours of water at rest. Only crushed water has more, and loses them.
static inline int backend_pair_capacity(const Model *model)
{
    return min_i((2 * model->rest_neighbors + 3) / 4 * 4, 252);
}

#ifdef __cplusplus
extern "C" {
#endif

// `world` gives the model, whose tables must outlive the back end, the cells and the particle
// count. The particles start at rest at `positions`.
FluidBackend *cpu_backend_create(const World *world, const Vec4 *positions, Error *error);
FluidBackend *cuda_backend_create(const World *world, const Vec4 *positions, Error *error);

// Writes the card's name into `about`, or why there is none to use.
bool cuda_backend_available(Error *about);

#ifdef __cplusplus
}
#endif
