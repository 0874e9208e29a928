// A progress bar on standard error, drawn only on a terminal and only for a long run.
#pragma once

#include <stdbool.h>

typedef struct Progress {
    double duration;   // simulated s
    double began, due; // wall clock: the start, and the next drawing
    bool wanted, is_drawn;
} Progress;

Progress progress_start(double duration);
void progress_update(Progress *progress, double time);

// Rubs the bar out, so that a message or a result can follow.
void progress_clear(Progress *progress);
