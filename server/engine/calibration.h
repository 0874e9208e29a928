// Finds how many particles this machine can shake in real time.
#pragma once

#include "server/engine/tank.h"

// Shakes a small copy of the scene for a few tenths of a second, surface and encoder included, and
// sets the scene's number of particles. Leaves that copy in `probe`, for its container's sake.
bool calibrate(EngineConfig *config, const Shape *shape, Tank *probe, Error *error);

// Carries a calibrated number of particles over to a container of another size.
void calibrate_for_size(Scene *scene, const Shape *shape);
