// Near the surface, a node's distance is a weighted mean of its distances to the planes of the
// marching-cubes polygons around it. That is exact for a plane in any direction, and averages the
// crossings' rounding away. Farther off, shells of nodes count the cells to the surface.
#include "common/lattice_field.h"

#include <stdlib.h>
#include <string.h>

#include "common/lattice_cubes.h"

enum { WINDOW = 4 }; // a polygon reaches its cell's corners and their neighbours

// Cells at which a polygon's weight ends: just past the farthest node of its window.
#define WEIGHT_RADIUS 2.05f

// Weights also fall with the distance to the plane, so that the two sides of a thin sheet do not
// swell each other. They halve at the root of this many square cells.
#define PLANE_SOFTNESS 0.15f

struct LatticeField {
    CubeTable table;
    Mesh sheet; // the free surface, in cells
    DistanceField field;
    float *sums, *weights; // one a node, zero between calls
    uint64_t *wet, *reached, *spare;
};

LatticeField *lattice_field_create(Error *error)
{
    LatticeField *builder = calloc(1, sizeof *builder);
    if (builder)
        cube_table_build(&builder->table);
    else
        error_set(error, "out of memory for the water's field");
    return builder;
}

static void free_nodes(LatticeField *builder)
{
    free(builder->field.values);
    free(builder->wet);
    builder->field = (DistanceField){0};
    builder->wet = NULL;
}

void lattice_field_destroy(LatticeField *builder)
{
    if (!builder)
        return;
    free_nodes(builder);
    mesh_free(&builder->sheet);
    free(builder);
}

static bool fit_grid(LatticeField *builder, const Grid *grid, Error *error)
{
    if (memcmp(builder->field.grid.size, grid->size, sizeof grid->size) != 0) {
        size_t nodes = grid_node_count(grid), words = lattice_word_count(grid);
        free_nodes(builder);
        builder->field.values = calloc(3 * nodes, sizeof(float));
        builder->wet = calloc(3 * words, sizeof(uint64_t));
        if (!builder->field.values || !builder->wet) {
            error_set(error, "out of memory for a field of %zu nodes", nodes);
            return false;
        }
        builder->sums = builder->field.values + nodes, builder->weights = builder->sums + nodes;
        builder->reached = builder->wet + words, builder->spare = builder->reached + words;
    }
    builder->field.grid = *grid;
    return true;
}

// Every node starts far from the surface. Water that wets a wall carries on for two cells more.
static void fill_far(LatticeField *builder, const Lattice *water, const uint64_t *active)
{
    const Grid *grid = &water->grid;
    size_t words = lattice_word_count(grid);
    memcpy(builder->wet, water->signs, words * sizeof *builder->wet);
    for (int step = 0; step < 2; step++) {
        lattice_dilate(grid, builder->wet, builder->spare);
        for (size_t word = 0; word < words; word++)
            builder->wet[word] |= builder->spare[word] & ~active[word];
    }
    float far = LATTICE_FIELD_REACH * grid->cell;
    for (size_t word = 0; word < words; word++) {
        int node[3];
        lattice_word_start(grid, word, node);
        float *run = builder->field.values + grid_index(grid, node[0], node[1], node[2]);
        int count = min_i(64, grid->size[0] - node[0]);
        for (int bit = 0; bit < count; bit++)
            run[bit] = -far;
        for (uint64_t wet = builder->wet[word]; wet;)
            run[bits_take(&wet)] = far;
    }
}

static inline void add_to_row(float *restrict sums, float *restrict weights,
                              const float *restrict depths, const float *restrict shares,
                              float row_depth, float row_share)
{
    for (int i = 0; i < WINDOW; i++) {
        float depth = depths[i] + row_depth;
        float weight = shares[i] * row_share / (PLANE_SOFTNESS + depth * depth);
        sums[i] += weight * depth;
        weights[i] += weight;
    }
}

// `area` is the polygon's outward normal times its size.
static void add_polygon(LatticeField *builder, Vec3 centre, Vec3 area)
{
    const Grid *grid = &builder->field.grid;
    Vec3 normal = vec3_normalize(area);
    int cell[3];
    float depths[3][WINDOW], shares[3][WINDOW];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = clamp_i((int)vec3_axis(centre, axis), 1, grid->size[axis] - 3);
        for (int i = 0; i < WINDOW; i++) {
            float offset = (float)(cell[axis] - 1 + i) - vec3_axis(centre, axis);
            float share = 1 - offset * offset * (1 / (WEIGHT_RADIUS * WEIGHT_RADIUS));
            depths[axis][i] = -offset * vec3_axis(normal, axis);
            shares[axis][i] = share * share * (share * share);
        }
    }
    float size = vec3_length(area);
    for (int k = 0; k < WINDOW; k++)
        for (int j = 0; j < WINDOW; j++) {
            size_t row = grid_index(grid, cell[0] - 1, cell[1] - 1 + j, cell[2] - 1 + k);
            add_to_row(builder->sums + row, builder->weights + row, depths[0], shares[0],
                       depths[1][j] + depths[2][k], size * shares[1][j] * shares[2][k]);
        }
    for (int corner = 0; corner < 8; corner++) {
        int x = cell[0] + corner % 2, y = cell[1] + corner / 2 % 2, z = cell[2] + corner / 4;
        builder->spare[lattice_word(grid, x, y, z)] |= (uint64_t)1 << (x & 63);
    }
}

// Leaves the corners of the polygons' cells in `spare`.
static void add_polygons(LatticeField *builder)
{
    const Vec3 *positions = builder->sheet.positions;
    const uint32_t *corners = builder->sheet.indices;
    memset(builder->spare, 0, lattice_word_count(&builder->field.grid) * sizeof *builder->spare);
    for (uint32_t left = builder->sheet.triangle_count; left > 0;) {
        uint32_t apex = corners[0], last = corners[1];
        Vec3 sum = vec3_add(positions[apex], positions[last]), area = vec3(0, 0, 0);
        float count = 2;
        for (; left > 0 && corners[0] == apex && corners[1] == last; left--, corners += 3) {
            area = vec3_add(area, vec3_cross(vec3_sub(positions[last], positions[apex]),
                                             vec3_sub(positions[corners[2]], positions[apex])));
            last = corners[2];
            sum = vec3_add(sum, positions[last]);
            count++;
        }
        add_polygon(builder, vec3_scale(sum, 1 / count), area);
    }
}

// Gives its distance to each node of `reached` that is not in `done`. Shell 1 is all that the
// polygons reached; no node of a later shell is nearer the surface than the shell's number.
static void fill_shell(LatticeField *builder, int shell, const uint64_t *done)
{
    const Grid *grid = &builder->field.grid;
    for (size_t word = 0; word < lattice_word_count(grid); word++) {
        uint64_t nodes = builder->reached[word] & ~(shell > 1 ? done[word] : 0);
        if (!nodes)
            continue;
        int node[3];
        lattice_word_start(grid, word, node);
        size_t start = grid_index(grid, node[0], node[1], node[2]);
        while (nodes) {
            size_t at = start + (size_t)bits_take(&nodes);
            float *value = &builder->field.values[at];
            if (shell > 1) {
                *value = copysignf((float)shell * grid->cell, *value);
                continue;
            }
            if (builder->weights[at] > 0)
                *value = grid->cell * (builder->sums[at] / builder->weights[at]);
            builder->sums[at] = builder->weights[at] = 0;
        }
    }
}

const DistanceField *lattice_field_build(LatticeField *builder, const Lattice *water,
                                         const LatticeDomain *domain, Error *error)
{
    const Grid *grid = &water->grid;
    if (!fit_grid(builder, grid, error) ||
        !lattice_triangulate(&builder->table, water, domain->active, &builder->sheet, error))
        return NULL;
    fill_far(builder, water, domain->active);
    add_polygons(builder);
    for (int shell = 1; shell < LATTICE_FIELD_REACH; shell++) {
        lattice_dilate(grid, builder->spare, builder->reached);
        fill_shell(builder, shell, builder->spare);
        uint64_t *done = builder->reached;
        builder->reached = builder->spare, builder->spare = done;
    }
    return &builder->field;
}
