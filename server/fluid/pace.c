#include "server/fluid/pace.h"

typedef struct Effort {
    float flow_courant;     // spacings that typical water may cross in a step
    float pressure_courant; // the same for the speed √(p/ρ), at which particles rattle in place
    float tolerance;        // of mean compression, in violent flow
    int min_iterations;
    // Velocity smoothing in calm water, in neighbourhoods for each fall through one spacing. It
    // acts on the square of the wave number, so it stills jitter long before it touches a wave.
    float smoothing;
} Effort;

static Effort effort_of(Quality quality)
{
    static const Effort efforts[] = {
        [QUALITY_FAST] = {0.41f, 0.37f, 0.0008f, 3, 0.5f},
        [QUALITY_ACCURATE] = {0.35f, 0.4f, 0.0005f, 5, 0.04f},
    };
    return efforts[quality];
}

// The fastest particle of the bulk may cross this many spacings. Spray sets no limit: it has next
// to no neighbours, and looks out for the walls by itself.
#define TOP_COURANT 1.5f
#define FALL_COURANT 0.2f      // of the speed of a fall through one spacing
#define CAPILLARY_COURANT 0.2f // of the speed of the shortest ripple
#define SOUND_COURANT 0.4f     // SOLVER_EOS
#define SOUND_DAMPING 0.02f // SOLVER_EOS: its artificial viscosity, without which it never stills
#define PBF_STEP_SHARE 0.5f // with its few iterations, position-based water needs shorter steps

// Water whose speed is this share of √(p/ρ) counts as wholly violent.
#define VIOLENT_FROUDE 0.5f
#define VIOLENT_SMOOTHING 0.05f    // of calm water's: a splash has no jitter to still
#define VIOLENT_LEAK 0.2f          // share of its pressure that violent water does not carry on
#define DIVERGENCE_TOLERANCE 0.01f // of the mean compression that a step would bring
#define HYDROSTATIC_RMS 0.58f      // a column's root-mean-square pressure, over that at its foot

enum { SETTLING_ITERATIONS = 8 };

Pace pace_start(const FluidSettings *settings, float depth)
{
    return (Pace){.quality = settings->quality,
                  .depth = depth,
                  .acceleration = settings->gravity,
                  .pressure = HYDROSTATIC_RMS * settings->gravity * depth};
}

// Ten times the speed of a fall through the water, which holds compression to about 1%.
static float sound_speed(const Pace *pace, const Model *model)
{
    return 10 * min_f(sqrtf(2 * max_f(pace->acceleration, EARTH_GRAVITY) * pace->depth),
                      model->speed_limit);
}

// The rate at which viscosity evens a particle's velocity with its neighbours', 1/s.
static float viscous_rate(const Model *model)
{
    return model->viscosity * model->laplacian * model->rest_coupling;
}

float pace_step_limit(const Pace *pace, const Model *model)
{
    Effort effort = effort_of(pace->quality);
    float spacing = model->spacing;
    // Each of these is one spacing over the longest step that it allows.
    float speed = hypotf(pace->typical_speed / effort.flow_courant,
                         sqrtf(pace->pressure) / effort.pressure_courant);
    speed = max_f(speed, pace->top_speed / TOP_COURANT);
    speed = max_f(speed, sqrtf(max_f(pace->acceleration, 1) * spacing) / FALL_COURANT);
    speed = min_f(speed, 2 * model->speed_limit);
    speed = max_f(speed, sqrtf(model->capillary_speed_2) / CAPILLARY_COURANT);
    speed = max_f(speed, 2 * viscous_rate(model) * spacing);
    if (model->solver == SOLVER_EOS)
        speed = max_f(speed, sound_speed(pace, model) / SOUND_COURANT);
    return spacing / speed * (model->solver == SOLVER_PBF ? PBF_STEP_SHARE : 1);
}

// From 0 at rest to 1 in a breaking wave. The cube keeps jitter from counting.
static float violence(const Pace *pace, const Model *model)
{
    float froude = pace->typical_speed / sqrtf(pace->pressure + 4 * model->capillary_speed_2);
    return powf(min_f(froude / VIOLENT_FROUDE, 1), 3);
}

// A few iterations solve only a small share of the water's slowest mode, about n² / layers². With
// a full warm start, removing more than that share of the compression in a step makes the whole
// body of water ring for ever. This is half of it.
static float calm_correction(const Pace *pace, const Model *model, int iterations)
{
    float depth = pace->pressure / (HYDROSTATIC_RMS * max_f(pace->acceleration, 1));
    float layers = 1 + depth / model->spacing;
    return min_f(0.5f * (float)(iterations * (iterations + 1)) / (layers * layers), 0.1f);
}

// Tension acts a step late, which would feed the shortest ripples. This takes as much out of them,
// and fades away where gravity rules. 1/s.
static float ripple_smoothing(const Model *model)
{
    float speed_2 = model->capillary_speed_2;
    return model->tension > 0
               ? 1.5f * speed_2 / (model->spacing * sqrtf(EARTH_GRAVITY * model->spacing + speed_2))
               : 0;
}

// Above any pressure that the water's weight, spin, speed and tension explain.
static float yield_pressure(const Pace *pace, const Model *model, const FrameMotion *motion)
{
    Vec3 g = motion->gravity;
    float size = vec3_largest(model->extent);
    float weight = vec3_dot(vec3(fabsf(g.x), fabsf(g.y), fabsf(g.z)), model->extent);
    float spin = vec3_dot(motion->spin, motion->spin) * size * size / 4;
    float flow = 4 * pace->typical_speed * pace->typical_speed;
    return 1.5f * (weight + spin + flow + 4 * model->capillary_speed_2) +
           0.1f * EARTH_GRAVITY * size;
}

// Calm water keeps nearly all of its pressure and is corrected gently, so it comes to rest. Violent
// water is compressed afresh in every step and is corrected at once; letting some of its
// pressure go keeps that stable.
Step pace_plan(const Pace *pace, const Model *model, const FrameMotion *motion, float dt)
{
    Effort effort = effort_of(pace->quality);
    float violent = violence(pace, model),
          calm = calm_correction(pace, model, effort.min_iterations);
    float correction = lerp_f(calm, 1, violent);
    float fall_time = sqrtf(model->spacing / EARTH_GRAVITY), friction = model->wall_friction;
    float smoothing_rate = effort.smoothing * lerp_f(1, VIOLENT_SMOOTHING, violent) / fall_time;
    smoothing_rate += ripple_smoothing(model);
    if (model->solver == SOLVER_EOS)
        smoothing_rate += SOUND_DAMPING * sound_speed(pace, model) / model->spacing;
    return (Step){
        .dt = dt,
        .reach = dt / model->spacing,
        .gravity = motion->gravity,
        .spin = motion->spin,
        .unturn = quat_from_turn(vec3_scale(motion->spin, -dt)),
        .smoothing = (viscous_rate(model) + smoothing_rate) * dt / model->rest_coupling,
        .wall_drag = friction / (1 - friction + 1e-9f) * dt / model->spacing,
        .keep_speed = 1,
        .warm_start = 1 - VIOLENT_LEAK * lerp_f(calm / 5, 1, violent),
        .correction = correction,
        // A step that a high frame rate has cut short must not correct any faster for it.
        .urgency = model->spacing / max_f(dt, pace_step_limit(pace, model) / 2),
        .yield_pressure = yield_pressure(pace, model, motion),
        .divergence_tolerance = DIVERGENCE_TOLERANCE,
        .density_tolerance = effort.tolerance * lerp_f(0.1f, 1, violent),
        .min_iterations = effort.min_iterations,
        .sound_speed = sound_speed(pace, model),
    };
}

// The particles only move apart, and gain no speed.
Step pace_separate(const Pace *pace, const Model *model)
{
    Step step = pace_plan(pace, model, &(FrameMotion){0}, pace_step_limit(pace, model));
    step.keep_speed = step.warm_start = 0;
    step.correction = 1;
    step.min_iterations = SETTLING_ITERATIONS;
    step.density_tolerance = INFINITY;
    return step;
}

// The particles sink into place under heavy damping, with a correction that fades to that of calm
// water.
Step pace_settle(const Pace *pace, const Model *model, int number)
{
    enum { UNTANGLING_STEPS = 8 };
    FrameMotion still = {.gravity = vec3(0, -pace->acceleration, 0)};
    Step step = pace_plan(pace, model, &still, pace_step_limit(pace, model));
    float early = max_f(1 - 1.25f * (float)number / PACE_SETTLING_STEPS, 0);
    step.keep_speed = number < UNTANGLING_STEPS || number == PACE_SETTLING_STEPS - 1 ? 0 : 0.95f;
    step.min_iterations = SETTLING_ITERATIONS;
    step.correction = lerp_f(calm_correction(pace, model, step.min_iterations), 0.25f, early);
    step.warm_start = 1 - 0.05f * early;
    step.density_tolerance = INFINITY;
    return step;
}

void pace_update(Pace *pace, const Step *step, const Totals *totals, int particles)
{
    float count = (float)particles, unit = step->urgency;
    float pressure = sqrtf(tally_value(totals->sum[STEP_PRESSURE_2]) / count) * unit * unit;
    pace->acceleration = vec3_length(step->gravity);
    pace->top_speed = tally_value(totals->peak[STEP_TOP_SPEED]) * unit;
    pace->typical_speed = sqrtf(sqrtf(tally_value(totals->sum[STEP_SPEED_4]) / count)) * unit;
    pace->pressure = lerp_f(pace->pressure, pressure, 0.1f); // one step's is noisy
}
