#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/water.h"

// A larger lattice is valid, but meshing it would only slow the search.
enum { MOST_MESHED_NODES = 1 << 18 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    ContainerMessage message = {0};
    if (!container_message_decode(data, size, &message, &error))
        return 0;
    require_sound_mesh(&message.mesh);
    require_sound_field(&message.field);
    require_sound_field(&message.vessel);
    if (grid_node_count(&message.domain.walls.grid) <= MOST_MESHED_NODES)
        exercise_water(&message.domain.walls, &message);
    container_message_free(&message);
    return 0;
}
