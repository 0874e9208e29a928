#include "tests/surface/shapes.h"

#include <stdlib.h>

#include "tests/support/suite.h"

float unit_box(Vec3 point)
{
    Vec3 beyond = vec3_max(vec3_scale(point, -1), vec3_sub(point, vec3(1, 1, 1)));
    return -vec3_length(vec3_max(beyond, vec3(0, 0, 0))) - min_f(vec3_largest(beyond), 0);
}

float unit_ball(Vec3 point)
{
    return 0.5f - vec3_length(vec3_sub(point, vec3(0.5f, 0.5f, 0.5f)));
}

DistanceField sample_shape(ShapeDistance *shape, Grid grid)
{
    DistanceField field = {grid, malloc(grid_node_count(&grid) * sizeof(float))};
    for (int z = 0; z < grid.size[2]; z++)
        for (int y = 0; y < grid.size[1]; y++)
            for (int x = 0; x < grid.size[0]; x++)
                field.values[grid_index(&grid, x, y, z)] = shape(grid_position(&grid, x, y, z));
    return field;
}

Container container_of(ShapeDistance *shape)
{
    Container container = {.low = vec3(0, 0, 0), .high = vec3(1, 1, 1)};
    container.field = sample_shape(shape, grid_around(container.low, container.high, 1 / 48.0f, 8));
    return container;
}

static Lattice lattice_of(ShapeDistance *shape, Grid grid, const uint64_t *active)
{
    Error error;
    Lattice lattice = {0};
    DistanceField field = sample_shape(shape, grid);
    bool made = lattice_from_values(&lattice, &grid, field.values, active, &error);
    free(field.values);
    ck_assert_msg(made, "%s", error.message);
    return lattice;
}

LatticeDomain domain_of(ShapeDistance *shape, int cells)
{
    float cell = 1 / (float)cells;
    Vec3 inset = vec3(0.6f * cell, 0.6f * cell, 0.6f * cell);
    Grid grid = grid_around(inset, vec3_sub(vec3(1, 1, 1), inset), cell, LATTICE_MARGIN);
    LatticeDomain domain = {.walls = lattice_of(shape, grid, NULL)};
    Error error;
    ck_assert_msg(lattice_domain_complete(&domain, &error), "%s", error.message);
    return domain;
}

Lattice water_of(ShapeDistance *shape, const LatticeDomain *domain)
{
    return lattice_of(shape, domain->walls.grid, domain->active);
}

Lattice noise_of(const LatticeDomain *domain, float chance, uint64_t *seed)
{
    Error error;
    Lattice lattice = {0};
    ck_assert(lattice_reset(&lattice, &domain->walls.grid, &error));
    for (size_t word = 0; word < lattice_word_count(&lattice.grid); word++)
        for (uint64_t nodes = domain->active[word]; nodes;)
            lattice.signs[word] |= (uint64_t)(test_random(seed) < chance) << bits_take(&nodes);
    ck_assert(lattice_find_edges(&lattice, domain->active, &error));
    for (uint32_t i = 0; i < lattice.crossing_count; i++)
        lattice.crossings[i] = (uint8_t)(LATTICE_LEVELS * test_random(seed));
    return lattice;
}

Mesh mesh_of(const Lattice *water, const LatticeDomain *domain, const DistanceField *glass,
             MeshDetail detail)
{
    Error error;
    Mesh mesh = {0};
    LatticeMesher *mesher = lattice_mesher_create(&error);
    ck_assert(lattice_mesh(mesher, water, domain, glass, detail, &mesh, &error));
    lattice_mesher_destroy(mesher);
    return mesh;
}

static int compare_edges(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void assert_closed(const Mesh *mesh)
{
    size_t count = 3 * (size_t)mesh->triangle_count;
    uint64_t *edges = malloc((count + 1) * sizeof *edges);
    for (size_t i = 0; i < count; i++)
        edges[i] = (uint64_t)mesh->indices[i] << 32 | mesh->indices[i - i % 3 + (i + 1) % 3];
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t faults = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t reverse = edges[i] << 32 | edges[i] >> 32;
        faults += (i > 0 && edges[i] == edges[i - 1]) || edges[i] >> 32 >= mesh->vertex_count ||
                  !bsearch(&reverse, edges, count, sizeof *edges, compare_edges);
    }
    free(edges);
    ck_assert_uint_eq(faults, 0);
}
