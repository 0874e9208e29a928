#include "server/fluid/pace.h"
float atof_env(const char *name, float fallback);

Pace pace_start(const FluidSettings *settings, float depth)
{
    return (Pace){.quality = settings->quality,
                  .depth = depth,
                  .acceleration = settings->gravity,
                  .pressure = 0.58f * settings->gravity * depth};
}

static float sound_speed(const Pace *pace)
{
    return 10 * sqrtf(2 * max_f(pace->acceleration, EARTH_GRAVITY) * pace->depth);
}

float pace_step_limit(const Pace *pace, const Model *model)
{
    float s = model->spacing;
    float speed = max_f(pace->top_speed / atof_env("CTOP", 1.5f),
                        pace->typical_speed / atof_env("CTYP", 0.4f));
    speed = max_f(speed, sqrtf(pace->pressure) / atof_env("CP", 0.4f));
    speed = max_f(speed, sqrtf(max_f(pace->acceleration, 1) * s) / atof_env("CG", 0.2f));
    speed = max_f(speed, sqrtf(model->tension * s) / atof_env("CS", 0.3f));
    if (model->solver == SOLVER_EOS)
        speed = max_f(speed, sound_speed(pace) / 0.6f);
    if (model->solver == SOLVER_PBF)
        speed *= 2;
    speed = min_f(speed, 4 * model->speed_limit);
    return min_f(s / speed,
                 0.5f / (model->viscosity * model->laplacian * model->rest_coupling + 1e-9f));
}

Step pace_plan(const Pace *pace, const Model *model, const FrameMotion *motion, float dt)
{
    float friction = model->wall_friction, fall_time = sqrtf(model->spacing / EARTH_GRAVITY);
    float n = atof_env("MINIT", 3),
          layers = pace->pressure / (0.58f * max_f(pace->acceleration, 1) * model->spacing) + 1;
    float calm = min_f(atof_env("CALM", 0.8f) * n * (n + 1) / (layers * layers), 0.1f);
    float froude2 = pace->typical_speed * pace->typical_speed / (pace->pressure + 1e-9f);
    float beta = min_f(calm + atof_env("FR", 2) * froude2, atof_env("BETA", 1));
    Step step = {
        .dt = dt,
        .reach = dt / model->spacing,
        .gravity = motion->gravity,
        .spin = motion->spin,
        .unturn = quat_from_turn(vec3_scale(motion->spin, -dt)),
        .smoothing = model->viscosity * model->laplacian * dt +
                     atof_env("XSPH", 0.15f) * dt / fall_time / model->rest_coupling,
        .wall_drag = friction * dt / (friction * dt + (1 - friction) * fall_time),
        .keep_speed = 1,
        .warm_start = 1 - atof_env("LEAK", 0.2f) * beta,
        .correction = beta,
        .divergence_tolerance = atof_env("DTOL", 0.01f),
        .density_tolerance = atof_env("TOL", 0.001f) * (beta + atof_env("TOL0", 0.1f)),
        .min_iterations = n,
        .sound_speed = sound_speed(pace),
    };
    return step;
}

void pace_update(Pace *pace, const Step *step, const Totals *totals, int particles)
{
    float count = (float)particles, reach = step->reach;
    pace->acceleration = vec3_length(step->gravity);
    pace->top_speed = tally_value(totals->peak[STEP_TOP_SPEED]) / reach;
    pace->typical_speed = sqrtf(sqrtf(tally_value(totals->sum[STEP_SPEED_4]) / count)) / reach;
    pace->pressure =
        lerp_f(pace->pressure,
               sqrtf(tally_value(totals->sum[STEP_PRESSURE_2]) / count) / (reach * reach), 0.1f);
}
