// Reading --environment files, good and bad.
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/render/environment.h"
#include "tests/support/suite.h"

enum { WIDTH = 32, HEIGHT = 16 };

static char path[64];

static void make_path(void)
{
    snprintf(path, sizeof path, "/tmp/slosh-environment-XXXXXX");
    close(mkstemp(path));
}

static void remove_path(void)
{
    unlink(path);
}

// Noise no brighter than `brightest`, which is its first pixel.
static void write_map(int width, int height, float brightest)
{
    float pixels[WIDTH * HEIGHT * 3];
    uint64_t seed = 1;
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        pixels[i] = i < 3 ? brightest : brightest * test_random(&seed);
    ck_assert(stbi_write_hdr(path, width, height, 3, pixels));
}

static void write_text(const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void check_refused(const char *cause)
{
    Environment environment;
    Error error;
    ck_assert(!environment_load(&environment, path, &error));
    ck_assert_ptr_null(environment.pixels);
    ck_assert_msg(strstr(error.message, path) && strstr(error.message, cause), "%s", error.message);
}

START_TEST(the_built_in_map_loads)
{
    Environment environment;
    Error error;
    ck_assert(environment_load(&environment, NULL, &error));
    ck_assert_int_eq(environment.width, 2 * environment.height);
    environment_free(&environment);
}
END_TEST

START_TEST(radiance_past_a_half_float_is_kept)
{
    write_map(WIDTH, HEIGHT, 131072);
    Environment environment;
    Error error;
    ck_assert(environment_load(&environment, path, &error));
    ck_assert_float_eq(environment.pixels[0].y, 131072);
    environment_free(&environment);
}
END_TEST

START_TEST(a_file_cut_off_anywhere_is_refused)
{
    write_map(WIDTH, HEIGHT, 1);
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    for (off_t size = status.st_size - 1; size >= 0; size--) {
        ck_assert_int_eq(truncate(path, size), 0);
        check_refused(size > 200 ? "cut off" : "");
    }
}
END_TEST

START_TEST(a_bad_file_gets_its_cause)
{
    write_text("P3 1 1 255 0 0 0\n");
    check_refused("not a Radiance .hdr picture");
    write_text("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 16 +X 32\n");
    check_refused("header");
    write_text("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 32768\n");
    check_refused("over the limit");
    write_map(HEIGHT, HEIGHT, 1);
    check_refused("twice as wide");
    write_map(WIDTH, HEIGHT, 0);
    check_refused("no light");
    unlink(path);
    check_refused("No such file");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("environment");
    TCase *tests = suite_case(suite, "environment");
    tcase_add_checked_fixture(tests, make_path, remove_path);
    tcase_add_test(tests, the_built_in_map_loads);
    tcase_add_test(tests, radiance_past_a_half_float_is_kept);
    tcase_add_test(tests, a_file_cut_off_anywhere_is_refused);
    tcase_add_test(tests, a_bad_file_gets_its_cause);
    return suite;
}
