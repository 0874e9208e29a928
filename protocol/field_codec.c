#include "protocol/field_codec.h"

#include <stdlib.h>

#include "protocol/packed.h"

enum {
    COARSE_STEP = 4,
    LEVELS_A_CELL = 128, // refraction magnifies any roughness in the gradient
};

// Cells from a wall within which the detail is whole, and at which it has faded out.
#define WHOLE_DETAIL 3.0f
#define NO_DETAIL 5.5f

// Here a field is in levels, and its grid in cells of the fine one.
static Grid coarse_grid(const Grid *fine)
{
    Grid coarse = {.cell = COARSE_STEP};
    for (int axis = 0; axis < 3; axis++)
        coarse.size[axis] = (fine->size[axis] - 1) / COARSE_STEP + 2;
    return coarse;
}

static Grid wire_grid(const Grid *grid)
{
    int longest = max_i(grid->size[0], max_i(grid->size[1], grid->size[2]));
    if (longest <= FIELD_MAX_SIZE)
        return *grid;
    Grid wire = *grid;
    wire.cell *= (float)(longest - 1) / (FIELD_MAX_SIZE - 1);
    for (int axis = 0; axis < 3; axis++)
        wire.size[axis] =
            ((grid->size[axis] - 1) * (FIELD_MAX_SIZE - 1) + longest - 2) / (longest - 1) + 1;
    return wire;
}

static float levels_at(const DistanceField *field, const Grid *wire, int x, int y, int z)
{
    float cells = distance_field_at(field, grid_position(wire, x, y, z)) / wire->cell;
    return LEVELS_A_CELL * clamp_f(cells, -2 * FIELD_MAX_SIZE, 2 * FIELD_MAX_SIZE);
}

// One row of the fine grid, interpolated from the coarse one.
static void upsample_row(const Grid *coarse, const int32_t *levels, int y, int z, int count,
                         float *row)
{
    float v = (float)(y % COARSE_STEP) / COARSE_STEP, w = (float)(z % COARSE_STEP) / COARSE_STEP;
    const int32_t *front = levels + grid_index(coarse, 0, y / COARSE_STEP, z / COARSE_STEP);
    const int32_t *back = front + grid_index(coarse, 0, 0, 1);
    int above = coarse->size[0];
    float previous = 0;
    for (int i = 0; i < coarse->size[0]; i++) {
        float next = lerp_f(lerp_f((float)front[i], (float)front[i + above], v),
                            lerp_f((float)back[i], (float)back[i + above], v), w);
        for (int x = max_i(i - 1, 0) * COARSE_STEP; x < min_i(i * COARSE_STEP, count); x++)
            row[x] = lerp_f(previous, next, (float)(x % COARSE_STEP) / COARSE_STEP);
        previous = next;
    }
}

static void sample_coarse(const DistanceField *field, const Grid *wire, const Grid *coarse,
                          int32_t *levels)
{
    for (int z = 0; z < coarse->size[2]; z++)
        for (int y = 0; y < coarse->size[1]; y++)
            for (int x = 0; x < coarse->size[0]; x++)
                *levels++ = (int32_t)lrintf(
                    levels_at(field, wire, COARSE_STEP * x, COARSE_STEP * y, COARSE_STEP * z));
}

// Fading the detail out keeps its differences small, and the field free of steps.
static void sample_detail(const DistanceField *field, const Grid *wire, const Grid *coarse,
                          const int32_t *coarse_levels, int32_t *detail)
{
    float row[FIELD_MAX_SIZE] = {0};
    for (int z = 0; z < wire->size[2]; z++)
        for (int y = 0; y < wire->size[1]; y++) {
            upsample_row(coarse, coarse_levels, y, z, wire->size[0], row);
            for (int x = 0; x < wire->size[0]; x++, detail++) {
                *detail = 0;
                if (fabsf(row[x]) > (NO_DETAIL + COARSE_STEP) * LEVELS_A_CELL)
                    continue;
                float truth = levels_at(field, wire, x, y, z), cells = fabsf(truth) / LEVELS_A_CELL;
                float share = clamp_f((NO_DETAIL - cells) / (NO_DETAIL - WHOLE_DETAIL), 0, 1);
                *detail = (int32_t)lrintf(share * share * (3 - 2 * share) * (truth - row[x]));
            }
        }
}

void field_encode(const DistanceField *field, Bytes *bytes)
{
    Grid wire = wire_grid(&field->grid), coarse = coarse_grid(&wire);
    int32_t *levels = calloc(grid_node_count(&coarse) + grid_node_count(&wire), sizeof *levels);
    if (!levels) {
        bytes->failed = true;
        return;
    }
    int32_t *detail = levels + grid_node_count(&coarse);
    sample_coarse(field, &wire, &coarse, levels);
    sample_detail(field, &wire, &coarse, levels, detail);
    bytes_put_grid(bytes, &wire);
    packed_put(bytes, levels, coarse.size);
    packed_put(bytes, detail, wire.size);
    free(levels);
}

bool field_decode(Reader section, DistanceField *field)
{
    const Grid *grid = &field->grid;
    field->grid = read_grid(&section, FIELD_MAX_SIZE);
    Grid coarse = coarse_grid(grid);
    int32_t *levels = packed_read(&section, coarse.size);
    int32_t *detail = packed_read(&section, grid->size);
    field->values = levels && detail ? calloc(grid_node_count(grid), sizeof(float)) : NULL;
    for (int z = 0; field->values && z < grid->size[2]; z++)
        for (int y = 0; y < grid->size[1]; y++) {
            size_t start = grid_index(grid, 0, y, z);
            float *row = field->values + start;
            upsample_row(&coarse, levels, y, z, grid->size[0], row);
            for (int x = 0; x < grid->size[0]; x++)
                row[x] = (row[x] + (float)detail[start + x]) * (grid->cell / LEVELS_A_CELL);
        }
    free(levels);
    free(detail);
    return field->values != NULL;
}
