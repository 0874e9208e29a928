// Tabulates how much density the container's walls add, wherever a particle may be.
#pragma once

#include "server/container/container.h"
#include "server/fluid/physics/model.h"

// Fills in model->walls from the model's kernel and spacing.
bool walls_build(Model *model, const Container *container, Error *error);
void walls_free(Walls *walls);
