#include "client/render/screenshot.h"

#include <epoxy/gl.h>
#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void write_bytes(void *file, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, file);
}

// stb's own file writer does not notice a full disk.
static bool write_png(const char *path, const unsigned char *rgb, int width, int height)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    const unsigned char *top_row = rgb + (size_t)(height - 1) * (size_t)width * 3;
    bool written =
        stbi_write_png_to_func(write_bytes, file, width, height, 3, top_row, -width * 3) &&
        !ferror(file);
    if (fclose(file) == 0 && written)
        return true;

    int cause = errno;
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        remove(path);
    errno = cause;
    return false;
}

bool screenshot_save(const char *path, int width, int height, Error *error)
{
    size_t count = (size_t)width * (size_t)height;
    unsigned char *pixels = malloc(4 * count);
    if (!pixels)
        return error_set(error, "%s: out of memory", path);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < count; i++)
        memmove(pixels + 3 * i, pixels + 4 * i, 3);
    bool saved = write_png(path, pixels, width, height) ||
                 error_set(error, "cannot write %s: %s", path, strerror(errno));
    free(pixels);
    return saved;
}
