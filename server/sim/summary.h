// The JSON object of --summary.
#pragma once

#include "server/engine/engine.h"

// Prints one line on standard output. `wall_seconds` is the time of the run after its set-up.
bool summary_print(Engine *engine, double wall_seconds, Error *error);
