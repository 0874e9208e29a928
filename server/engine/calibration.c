#include "server/engine/calibration.h"

#include <stdio.h>

#include "common/clock.h"
#include "common/log.h"
#include "server/engine/stream.h"

// Enough particles that a step is not all overhead, and few enough to be quick.
enum { PROBE_PER_THREAD = 1500, MOST_CPU_PROBE = 16000, GPU_PROBE = 150000 };
// With fewer there is no water to speak of: slow motion is then the lesser evil.
enum { FEWEST_PARTICLES = 2000 };
// The first frames touch fresh memory and load the GPU's code, so they do not count.
enum { WARM_UP_FRAMES = 2 };

static const double LONGEST_PROBE = 0.4; // s of wall clock
// The share of real time to plan for. The rest is for the network, the viewer and harder shakes.
static const double LOAD = 0.7;
// Finer particles also need shorter steps (a power of 1/3) and a few more iterations.
static const double COST_POWER = 1.4;

static void discard(void *context, EngineBytes frame, uint64_t tag)
{
    (void)context, (void)frame, (void)tag;
}

// `shake` takes seconds to build its wave. This sway throws the water about as much at once.
static Script *load_probe_script(double size, double *duration, Error *error)
{
    char text[64];
    snprintf(text, sizeof text, "sway:%g,%g", 0.2 * size, 1.1 * sqrt(size));
    *duration = 0.8 * sqrt(size);
    return script_load(text, error);
}

// Wall-clock seconds for each simulated one. Negative on failure.
static double measure_cost(Tank *tank, Stream *stream, double rate, Error *error)
{
    double duration, began = 0, counted_from = 0;
    Script *script = load_probe_script(tank->scale.size, &duration, error);
    if (!script)
        return -1;
    Motion motion = motion_start(tank->scale, script);
    EngineState state = {0};
    EngineTotals totals = {0};
    bool sound = true, done = false;
    for (int frame = 1; sound && !done; frame++) {
        sound = tank_advance(tank, &motion, 1 / rate, &state, &totals, error) == FRAME_DONE &&
                (!stream || stream_frame(stream, tank->fluid, &state, &(FrameRequest){.speed = 1},
                                         &totals, error));
        if (frame == WARM_UP_FRAMES)
            began = clock_seconds(), counted_from = state.time;
        done = frame > WARM_UP_FRAMES &&
               (state.time > duration || clock_seconds() - began > LONGEST_PROBE);
    }
    script_destroy(script);
    return sound ? (clock_seconds() - began) / (state.time - counted_from) : -1;
}

bool calibrate(EngineConfig *config, const Shape *shape, Tank *probe, Error *error)
{
    EngineConfig trial = {config->scene, .sink = discard};
    trial.scene.particles =
        trial.scene.fluid.backend == BACKEND_CUDA
            ? GPU_PROBE
            : min_i(PROBE_PER_THREAD * (trial.scene.threads + 1), MOST_CPU_PROBE);
    if (!tank_build(probe, &trial.scene, shape, error))
        return false;
    Stream *stream = config->sink ? stream_create(&trial, probe, error) : NULL;
    double cost =
        stream || !config->sink ? measure_cost(probe, stream, trial.scene.rate, error) : -1;
    stream_destroy(stream);
    if (cost < 0)
        return false;

    double particles = trial.scene.particles * pow(LOAD / cost, 1 / COST_POWER);
    config->scene.particles = (int)fmin(fmax(particles, FEWEST_PARTICLES), FLUID_MAX_PARTICLES);
    if (particles < FEWEST_PARTICLES)
        log_warning("even %d particles will not hold real time here", FEWEST_PARTICLES);
    else
        log_info("about %d particles hold real time here; --particles sets another number",
                 config->scene.particles);
    return true;
}
