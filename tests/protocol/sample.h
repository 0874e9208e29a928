// Small messages whose contents are known, and files of them.
#pragma once

#include "protocol/container_message.h"
#include "protocol/frame.h"
#include "tests/surface/shapes.h"

// The shape's walls are its display mesh. It owns its memory, and is encoded into `bytes`.
ContainerMessage sample_container(ShapeDistance *shape, int cells, Bytes *bytes);

// Water up to y = 0.5 with a wave of this height on it, and three droplets, one of each kind.
void sample_frame(const ContainerMessage *container, double time, float wave, Bytes *bytes);

extern const Droplet sample_droplets[3];
