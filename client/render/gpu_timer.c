#include "client/render/gpu_timer.h"

void gpu_timer_begin(GpuTimer *timer)
{
    if (!epoxy_is_desktop_gl()) // OpenGL ES 3.0 has no timers
        return;
    if (!timer->queries[0])
        glGenQueries(GPU_TIMER_QUERIES, timer->queries);
    gpu_timer_seconds(timer);
    timer->running = timer->begun - timer->read < GPU_TIMER_QUERIES;
    if (timer->running)
        glBeginQuery(GL_TIME_ELAPSED, timer->queries[timer->begun % GPU_TIMER_QUERIES]);
}

void gpu_timer_end(GpuTimer *timer)
{
    if (!timer->running)
        return;
    glEndQuery(GL_TIME_ELAPSED);
    timer->running = false;
    timer->begun++;
}

double gpu_timer_seconds(GpuTimer *timer)
{
    for (; timer->read != timer->begun; timer->read++) {
        GLuint query = timer->queries[timer->read % GPU_TIMER_QUERIES], ready = 0;
        glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &ready);
        if (!ready)
            break;
        GLuint64 nanoseconds = 0;
        glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
        timer->seconds = 1e-9 * (double)nanoseconds;
    }
    return timer->seconds;
}

void gpu_timer_free(GpuTimer *timer)
{
    glDeleteQueries(GPU_TIMER_QUERIES, timer->queries);
    *timer = (GpuTimer){0};
}
