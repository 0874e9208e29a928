// Test cases that each run in an empty folder of their own, and can read what they logged.
#pragma once

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/suite.h"

static inline void scratch_enter(void)
{
    char folder[] = "/tmp/slosh-test-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    // Only the stream moves: a sanitizer's report still goes to the terminal.
    FILE *log = fopen("log", "w");
    ck_assert_ptr_nonnull(log);
    stderr = log;
}

static inline void scratch_leave(void)
{
    char folder[256];
    ck_assert(getcwd(folder, sizeof folder) && strstr(folder, "/slosh-test-"));
    DIR *files = opendir(".");
    for (struct dirent *file; files && (file = readdir(files));)
        unlink(file->d_name);
    ck_assert(files && closedir(files) == 0 && rmdir(folder) == 0);
}

static inline TCase *scratch_case(Suite *suite, const char *name)
{
    TCase *tests = suite_case(suite, name);
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    return tests;
}

// Returns `name`.
static inline const char *scratch_write(const char *name, const void *bytes, size_t size)
{
    FILE *file = fopen(name, "wb");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return name;
}

static inline const char *scratch_write_text(const char *name, const char *text)
{
    return scratch_write(name, text, strlen(text));
}

static inline bool logged(const char *text)
{
    char lines[8192] = "";
    fflush(stderr);
    FILE *file = fopen("log", "r");
    ck_assert(file && fread(lines, 1, sizeof lines - 1, file) < sizeof lines - 1);
    fclose(file);
    return strstr(lines, text) != NULL;
}
