// Creates an engine on a thread of its own, so that the old water keeps moving meanwhile.
// The thread ends with its work, and takes its OpenMP threads with it: while more of those exist
// than there are cores, GCC's runtime sleeps at every barrier and the solver is much slower.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "server/engine/engine.h"

// A zeroed Loader is idle.
typedef struct Loader {
    bool busy; // from loader_start to loader_finish
    atomic_bool ready;
    pthread_t thread;
    EngineConfig config;
    Engine *engine;
    Error error;
} Loader;

bool loader_start(Loader *loader, const EngineConfig *config, Error *error);

// Whether loader_finish would return at once.
bool loader_is_ready(Loader *loader);

// Waits for the engine. On failure fills `error` and returns NULL.
Engine *loader_finish(Loader *loader, Error *error);
