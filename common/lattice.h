// A surface as the signs of a grid's nodes, and one crossing on each edge between unlike signs.
//
// A container's walls make one lattice. The water's free surface makes another on the same grid,
// and carries on through the walls for a cell. The water is what lies inside both.
#pragma once

#include <stdint.h>

#include "common/error.h"
#include "common/grid.h"

enum {
    LATTICE_MAX_CELLS = 384, // along a container's longest side
    LATTICE_MARGIN = 2,      // cells around the container's bounds
    LATTICE_MAX_SIZE = 400,  // nodes along an axis
    LATTICE_MAX_CROSSINGS = 1 << 22,
    LATTICE_LEVELS = 256, // crossing k lies (k + 0.5) / LATTICE_LEVELS of the way along its edge
};

// Sets of nodes are bits. Each row along x starts a new word, and node x is bit x % 64 of the
// row's word x / 64. An edge is named by its axis and the node at its low end.
// A zeroed Lattice is empty and valid.
typedef struct Lattice {
    Grid grid;
    uint64_t *signs;    // the nodes inside the surface
    uint64_t *edges;    // three for each word of signs: its crossed edges along x, y and z
    uint32_t *first;    // for each word of `edges`, where its crossings start
    uint8_t *crossings; // in the order of the bits of `edges`
    uint32_t crossing_count, crossing_capacity;
} Lattice;

// Where water may be: constant for a container and a resolution.
typedef struct LatticeDomain {
    Lattice walls;    // no node on the grid's border is inside
    uint64_t *active; // the corners of every cell that has a corner inside the walls
} LatticeDomain;

PORTABLE int lattice_row_words(const Grid *grid)
{
    return (grid->size[0] + 63) / 64;
}

PORTABLE size_t lattice_word_count(const Grid *grid)
{
    return (size_t)lattice_row_words(grid) * (size_t)grid->size[1] * (size_t)grid->size[2];
}

PORTABLE size_t lattice_word(const Grid *grid, int x, int y, int z)
{
    return (size_t)(z * grid->size[1] + y) * (size_t)lattice_row_words(grid) + (size_t)(x >> 6);
}

PORTABLE bool lattice_bit(const Grid *grid, const uint64_t *bits, int x, int y, int z)
{
    return bits[lattice_word(grid, x, y, z)] >> (x & 63) & 1;
}

// The crossing of an edge from a field's values at its ends, of which only one is positive.
PORTABLE uint8_t lattice_quantize(float low_end, float high_end)
{
    return (uint8_t)clamp_f(LATTICE_LEVELS * low_end / (low_end - high_end), 0, LATTICE_LEVELS - 1);
}

// Gives the lattice this grid, with every node outside. Allocates only when the size changes.
bool lattice_reset(Lattice *lattice, const Grid *grid, Error *error);
void lattice_free(Lattice *lattice);

// Finds the crossed edges from the signs and makes room for their crossings. Only edges between
// `active` nodes count; NULL stands for every node.
bool lattice_find_edges(Lattice *lattice, const uint64_t *active, Error *error);

// The surface where `values`, one for each node of `grid`, pass from positive to not.
bool lattice_from_values(Lattice *lattice, const Grid *grid, const float *values,
                         const uint64_t *active, Error *error);

// Derives the active nodes from the walls.
bool lattice_domain_complete(LatticeDomain *domain, Error *error);
void lattice_domain_free(LatticeDomain *domain);
