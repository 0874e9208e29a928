// Times the GPU's work without ever waiting for it. A zeroed GpuTimer is valid.
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

enum { GPU_TIMER_QUERIES = 4 };

typedef struct GpuTimer {
    GLuint queries[GPU_TIMER_QUERIES];
    unsigned begun, read; // counts of spans
    bool running;
    double seconds;
} GpuTimer;

// A span goes untimed when the GPU is too far behind.
void gpu_timer_begin(GpuTimer *timer);
void gpu_timer_end(GpuTimer *timer);

// The latest span that the GPU has finished, or 0.
double gpu_timer_seconds(GpuTimer *timer);
void gpu_timer_free(GpuTimer *timer);
