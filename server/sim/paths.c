#include "server/sim/paths.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The nearest thing that exists along a path, and the names that lead on from it, last first.
typedef struct Place {
    struct stat found;
    char rest[PATH_MAX + 1];
    int depth; // how many names
} Place;

// Leaves the path of what was found in `path`.
static Place find_place(char path[PATH_MAX])
{
    Place place = {0};
    while (stat(path, &place.found) != 0 && strcmp(path, ".") != 0) {
        char copy[PATH_MAX];
        memcpy(copy, path, sizeof copy);
        const char *name = basename(copy);
        size_t used = strlen(place.rest);
        if (strcmp(name, ".") != 0)
            snprintf(place.rest + used, sizeof place.rest - used, "%s/", name);
        place.depth++;
        memcpy(copy, path, sizeof copy);
        snprintf(path, PATH_MAX, "%s", dirname(copy));
    }
    return place;
}

bool paths_clash(const char *a, const char *b)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", a);
    Place first = find_place(path);
    snprintf(path, sizeof path, "%s", b);
    Place second = find_place(path);
    return (first.depth > 0 || S_ISREG(first.found.st_mode)) &&
           first.found.st_dev == second.found.st_dev && first.found.st_ino == second.found.st_ino &&
           strcmp(first.rest, second.rest) == 0;
}

bool path_check_writable(const char *path, Error *error)
{
    char found[PATH_MAX];
    snprintf(found, sizeof found, "%s", path);
    Place place = find_place(found);
    bool in_folder = S_ISDIR(place.found.st_mode);
    if (place.depth == 0 && in_folder)
        errno = EISDIR;
    else if (place.depth > 0 && !in_folder)
        errno = ENOTDIR;
    else if (place.depth > 1)
        errno = ENOENT;
    else if (access(found, W_OK) == 0)
        return true;
    return error_set(error, "cannot write %s: %s", path, strerror(errno));
}
