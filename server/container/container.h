// The vessel that holds the water: constant once built. SI units, Y up, its own coordinates.
#pragma once

#include "common/distance_field.h"
#include "common/mesh.h"

typedef struct Container {
    // Distance to the nearest wall or obstacle, positive where water may be. The grid reaches at
    // least four cells past the bounds, and values are true distances on both sides of a wall.
    DistanceField field;
    Vec3 low, high; // bounds of the space that water may fill
    double volume;  // of that space, m³
} Container;
