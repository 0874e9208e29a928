#include "client/net/pacer.h"

#include <math.h>

#define LONGEST_INTERVAL 0.5 // s; a longer gap is a pause, not the stream's rate
#define LONGEST_WAIT 0.08    // s; past this, a fresh picture matters more than an even one
#define AVERAGING 0.08       // the weight of one gap in the mean
#define HURRY 0.08           // the part of its wait that a frame makes up

Showing pacer_schedule(Pacer *pacer, double arrival)
{
    double gap = arrival - pacer->last_arrival;
    pacer->last_arrival = arrival;
    if (gap < LONGEST_INTERVAL)
        pacer->interval += AVERAGING * (gap - pacer->interval);

    double wait = fmin(fmax(pacer->free_at - arrival, 0), LONGEST_WAIT);
    Showing showing = {arrival + wait, fmax(pacer->interval - HURRY * wait, 0)};
    pacer->free_at = showing.start + showing.span;
    return showing;
}
