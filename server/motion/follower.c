#include "server/motion/follower.h"

// These two suit a hand, whatever it holds. Together they trail it by 0.1 s.
#define STIFFNESS 26.0 // rad/s
#define AIM_TIME 0.025 // s

#define BRAKING_SHARE 0.7 // of the cap, that an approach plans to use: the rest absorbs its lag
#define LONGEST_STEP 1e-3 // s, so that the path does not depend on the solver's steps

static double length_of(const double v[3])
{
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

// Near the target this is a = ω² error - 2ω v. Farther off, it asks for no more speed than it can
// shed in time, nor than `top_speed`.
static void accelerate(double velocity[3], const double error[3], double cap, double top_speed,
                       double dt)
{
    double distance = length_of(error), change[3];
    double stoppable = fmin(sqrt(BRAKING_SHARE * cap * distance), top_speed);
    double rate = STIFFNESS / 2 * distance > stoppable ? stoppable / distance : STIFFNESS / 2;
    for (int i = 0; i < 3; i++)
        change[i] = 2 * STIFFNESS * (rate * error[i] - velocity[i]);
    double share = cap / fmax(length_of(change), cap);
    for (int i = 0; i < 3; i++)
        velocity[i] += change[i] * share * dt;
}

static void move_aim(Follower *follower, double dt)
{
    Placement *aim = &follower->aim;
    double share = 1 - exp(-dt / AIM_TIME), turn[3];
    placement_turn_between(aim, &follower->target, turn);
    for (int i = 0; i < 3; i++) {
        aim->translation[i] += share * (follower->target.translation[i] - aim->translation[i]);
        turn[i] *= share;
    }
    placement_turn(aim, turn);
}

static void move_body(Follower *follower, double size, double dt)
{
    Body *body = &follower->body;
    double gap[3], turn[3];
    for (int i = 0; i < 3; i++)
        gap[i] = follower->aim.translation[i] - body->placement.translation[i];
    placement_turn_between(&body->placement, &follower->aim, turn);
    // At the top spin, the centrifugal acceleration at the walls is at the cap too.
    double cap = FOLLOWER_MAX_ACCELERATION, angular_cap = cap / (size / 2);
    accelerate(body->velocity, gap, cap, INFINITY, dt);
    accelerate(body->spin, turn, angular_cap, sqrt(angular_cap), dt);
    for (int i = 0; i < 3; i++) {
        body->placement.translation[i] += body->velocity[i] * dt;
        turn[i] = body->spin[i] * dt;
    }
    placement_turn(&body->placement, turn);
}

Follower follower_start(Body body)
{
    return (Follower){body, body.placement, body.placement};
}

void follower_advance(Follower *follower, double size, double dt)
{
    int steps = (int)ceil(dt / LONGEST_STEP);
    for (int i = 0; i < steps; i++) {
        move_aim(follower, dt / steps);
        move_body(follower, size, dt / steps);
    }
}
