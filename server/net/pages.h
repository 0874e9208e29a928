// What the server answers to plain HTTP: /healthz and /metrics.
#pragma once

#include "server/net/room.h"

typedef struct Page {
    int status;
    const char *content_type;
    char text[4096];
    size_t size;
} Page;

// Only the last part of `path` counts, so a proxy need not strip its prefix.
Page page_at(const char *path, const Room *room, double stuck_after, double now);

Page page_plain(int status, const char *line);
