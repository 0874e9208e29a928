#include "server/sim/output.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

static bool cannot_write(const char *path, Error *error)
{
    return error_set(error, "cannot write %s: %s", path, strerror(errno));
}

bool row_file_open(RowFile *file, const char *path, const char *footer, Error *error)
{
    *file = (RowFile){.footer = footer};
    snprintf(file->path, sizeof file->path, "%s", path);
    file->descriptor = strcmp(path, "-") == 0 ? dup(STDOUT_FILENO)
                                              : open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file->descriptor < 0)
        return cannot_write(path, error);
    file->size = lseek(file->descriptor, 0, SEEK_END);
    file->is_open = true;
    return true;
}

void row_file_printf(RowFile *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    file->row_length += (size_t)vsnprintf(file->row + file->row_length,
                                          sizeof file->row - file->row_length, format, arguments);
    va_end(arguments);
    assert(file->row_length < sizeof file->row);
}

static bool write_all(int descriptor, const char *text, size_t length)
{
    while (length > 0) {
        ssize_t written = write(descriptor, text, length);
        if (written < 0)
            return false;
        text += written, length -= (size_t)written;
    }
    return true;
}

// Takes back a part of a row. A pipe cannot, and needs not: its reader has gone.
static bool restore(const RowFile *file)
{
    return ftruncate(file->descriptor, file->size) == 0 &&
           lseek(file->descriptor, file->size, SEEK_SET) >= 0 &&
           write_all(file->descriptor, file->footer, strlen(file->footer));
}

bool row_file_end_row(RowFile *file, Error *error)
{
    row_file_printf(file, "\n%s", file->footer);
    size_t length = file->row_length, footer_length = strlen(file->footer);
    file->row_length = 0;
    if (footer_length > 0)
        lseek(file->descriptor, file->size, SEEK_SET);
    if (!write_all(file->descriptor, file->row, length)) {
        cannot_write(file->path, error);
        restore(file);
        return false;
    }
    file->size += (off_t)(length - footer_length);
    return true;
}

bool row_file_close(RowFile *file, Error *error)
{
    bool closed = !file->is_open || close(file->descriptor) == 0;
    file->is_open = false;
    return closed || cannot_write(file->path, error);
}

bool write_whole_file(const char *path, FileWriter *write, const void *contents, Error *error)
{
    char draft[PATH_MAX + sizeof ".part"];
    snprintf(draft, sizeof draft, "%s.part", path);
    FILE *file = fopen(draft, "wb");
    if (!file)
        return cannot_write(path, error);
    write(file, contents);
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed || rename(draft, path) != 0) {
        cannot_write(path, error);
        remove(draft);
        return false;
    }
    return true;
}
