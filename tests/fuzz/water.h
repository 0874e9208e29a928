#pragma once

#include "protocol/container_message.h"

// Builds all that a viewer would, and requires it to be finite and its indices in range.
void exercise_water(const Lattice *water, const ContainerMessage *container);

void require_sound_mesh(const Mesh *mesh);
void require_sound_field(const DistanceField *field);
