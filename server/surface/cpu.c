// The field on the CPU. Each node is written by one thread and sums its particles in their order,
// so the number of threads changes nothing.
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "server/surface/backend.h"

enum { RUN = 8 }; // nodes along x that are evaluated together, or skipped together

typedef struct CpuSurface {
    const SurfaceModel *model;
    int row, slab; // strides of the work grid
    Ghost *ghosts;
    float *ghost_masses;
    float *mass, *blurred, *spare; // on the work grid
    float *field;                  // on the lattice's grid
} CpuSurface;

static void destroy(void *state)
{
    CpuSurface *surface = state;
    free(surface->ghosts);
    free(surface->mass);
    free(surface);
}

static void *create(const SurfaceModel *model, Error *error)
{
    size_t nodes = grid_node_count(&model->work), ghosts = (size_t)model->ghost_count;
    size_t lattice_nodes = grid_node_count(&model->domain.walls.grid);
    CpuSurface *surface = malloc(sizeof *surface);
    Ghost *aimed = malloc((ghosts + 1) * sizeof *aimed);
    float *floats = calloc(3 * nodes + lattice_nodes + ghosts, sizeof *floats);
    if (!surface || !aimed || !floats) {
        free(surface), free(aimed), free(floats);
        error_set(error, "out of memory for the surface's field");
        return NULL;
    }
    *surface = (CpuSurface){.model = model,
                            .row = model->work.size[0],
                            .slab = model->work.size[0] * model->work.size[1],
                            .ghosts = memcpy(aimed, model->ghosts, ghosts * sizeof *aimed),
                            .mass = floats,
                            .blurred = floats + nodes,
                            .spare = floats + 2 * nodes,
                            .field = floats + 3 * nodes,
                            .ghost_masses = floats + 3 * nodes + lattice_nodes};
    return surface;
}

// Each thread owns some slabs along z, and takes from every particle what falls in them.
static void spread_particles(const CpuSurface *surface, const SurfaceStep *step)
{
    const Grid work = surface->model->work;
    int low = work.size[2] * omp_get_thread_num() / omp_get_num_threads();
    int high = work.size[2] * (omp_get_thread_num() + 1) / omp_get_num_threads();
    memset(surface->mass + grid_index(&work, 0, 0, low), 0,
           grid_index(&work, 0, 0, high - low) * sizeof(float));
    for (int i = 0; i < step->count; i++) {
        Vec4 particle = step->positions[i];
        float z = work_coordinate(&work, vec4_xyz(particle), 2);
        if (z < (float)low - 2 || z > (float)high + 1 || !(particle.w > 0))
            continue;
        Footprint spot = particle_footprint(&work, vec4_xyz(particle));
        // A fourth, empty lane makes each row one vector.
        float along[4] = {spot.weights[0][0], spot.weights[0][1], spot.weights[0][2], 0};
        for (int k = max_i(0, low - spot.first[2]); k < min_i(3, high - spot.first[2]); k++) {
            float *nodes =
                surface->mass + grid_index(&work, spot.first[0], spot.first[1], spot.first[2] + k);
            for (int j = 0; j < 3; j++, nodes += surface->row) {
                float weight = step->particle_mass * spot.weights[2][k] * spot.weights[1][j];
#pragma omp simd
                for (int lane = 0; lane < 4; lane++)
                    nodes[lane] += weight * along[lane];
            }
        }
    }
}

static void add_ghosts(const CpuSurface *surface, const SurfaceStep *step)
{
    const SurfaceModel *model = surface->model;
#pragma omp for
    for (int i = step->first_ghost; i < model->ghost_count; i += step->ghost_stride)
        aim_ghost(&surface->ghosts[i], &model->walls, step->up);
#pragma omp for
    for (int i = 0; i < model->ghost_count; i++)
        surface->ghost_masses[i] =
            ghost_mass(&surface->ghosts[i], surface->mass, surface->row, surface->slab);
#pragma omp for
    for (int i = 0; i < model->ghost_count; i++)
        surface->mass[surface->ghosts[i].node] += surface->ghost_masses[i];
}

static void blur_run(const float *restrict from, float *restrict to, int stride, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = blur_at(from + i, stride);
}

// Runs go on past the ends of rows. What that spoils lies in the padding, and is never read.
static void blur(const CpuSurface *surface)
{
    int rim = BLUR_REACH * surface->row, within = surface->slab - 2 * rim;
#pragma omp for
    for (int z = BLUR_REACH; z < surface->model->work.size[2] - BLUR_REACH; z++) {
        size_t start = (size_t)z * (size_t)surface->slab;
        float *blurred = surface->blurred + start, *spare = surface->spare + start;
        blur_run(surface->mass + start, blurred, surface->slab, surface->slab);
        blur_run(blurred + rim, spare + rim, surface->row, within);
        blur_run(spare + rim, blurred + rim, 1, within);
    }
}

// Updates up to RUN nodes of the field, and returns their signs.
static uint64_t evaluate_run(const CpuSurface *surface, float previous_share, int x, int y, int z)
{
    const Grid *grid = &surface->model->domain.walls.grid;
    size_t start =
        grid_index(&surface->model->work, x + WORK_PADDING, y + WORK_PADDING, z + WORK_PADDING);
    const float *mass = surface->mass + start, *blurred = surface->blurred + start;
    int row = surface->row, slab = surface->slab, near = 0;
    float values[RUN];
    for (int i = 0; i < RUN; i++) {
        near |= near_surface(blurred[i]);
        values[i] = far_field(blurred[i]);
    }
    if (near)
        for (int i = 0; i < RUN; i++)
            values[i] = field_at(mass + i, blurred + i, row, slab);

    float *field = surface->field + grid_index(grid, x, y, z);
    int count = min_i(RUN, grid->size[0] - x);
    uint64_t signs = 0;
    for (int i = 0; i < count; i++)
        field[i] = blend_in_time(values[i], field[i], previous_share);
    for (int i = 0; i < count; i++)
        signs |= (uint64_t)(field[i] > 0) << i;
    return signs;
}

static void evaluate(const CpuSurface *surface, const SurfaceStep *step, Lattice *lattice)
{
    const uint64_t *active = surface->model->domain.active;
#pragma omp for schedule(dynamic, 64)
    for (size_t word = 0; word < lattice_word_count(&lattice->grid); word++) {
        int node[3];
        lattice_word_start(&lattice->grid, word, node);
        uint64_t signs = 0;
        for (int bit = 0; bit < 64; bit += RUN)
            if (active[word] >> bit & bits_below(RUN))
                signs |=
                    evaluate_run(surface, step->previous_share, node[0] + bit, node[1], node[2])
                    << bit;
        lattice->signs[word] = signs & active[word];
    }
}

static bool update(void *state, const SurfaceStep *step, Lattice *lattice, Error *error)
{
    const CpuSurface *surface = state;
#pragma omp parallel
    {
        // The barrier that ends the ghosts' first loop also waits for this.
        spread_particles(surface, step);
        add_ghosts(surface, step);
        blur(surface);
        evaluate(surface, step, lattice);
    }
    if (!lattice_find_edges(lattice, surface->model->domain.active, error))
        return false;
    lattice_interpolate(lattice, surface->field);
    return true;
}

const SurfaceBackend surface_on_cpu = {create, destroy, update};
