// The space that a solid encloses, or the hollow in it, on a grid. Its walls are made anew from
// where the grid's lines enter it, so they are closed and have no faces inside the region, whatever
// the holes and overlaps of the mesh.
#pragma once

#include "common/distance_field.h"
#include "server/container/scan.h"
#include "server/container/solid.h"

typedef enum RegionKind { REGION_ENCLOSED, REGION_HOLLOW } RegionKind;

typedef struct Region {
    const Solid *solid; // borrowed
    RegionKind kind;
    Scan scan;
    int8_t *inside; // 1 or 0 for each node
    Mesh walls;     // no normals
} Region;

// The region ends at the grid's border, and may come out empty.
bool region_create(Region *region, const Solid *solid, RegionKind kind, Grid grid, Error *error);
void region_free(Region *region);

// Allocates and fills the values of a field, positive inside the region, which is not empty. The
// field's grid is the region's, or that made larger by sampling_grid.
bool region_field(const Region *region, DistanceField *field, Error *error);

// Whether the nearest node is inside.
bool region_holds(const Region *region, Vec3 point);

// Marks in `trapped` the nodes where water would stay if the enclosed region were a vessel, with
// `up` the axis against gravity. Leaves out puddles. Counts the nodes in `count`.
bool hollow_find(const Region *enclosed, int up, int8_t *trapped, size_t *count, Error *error);

// Makes the walls, for region_create.
bool contour_walls(Region *region, Error *error);

// Whether `count` calls of solid_winding_fraction take no more than a second or so.
static inline bool region_can_afford(const Region *region, size_t count)
{
    return (double)count * region->solid->rim_count < 1.5e8;
}
