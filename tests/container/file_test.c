// Formats, units, and files that must be refused.
#include <zip.h>

#include "tests/container/tanks.h"

// Every file holds the tetrahedron with these corners, whose volume is 1.
#define CORNERS "0 0 0\n3 0 0\n0 2 0\n0 0 1\n"
#define FACES "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n"
#define OBJ_CORNERS "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\n"
#define OBJ_FACES "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
#define PLY_ELEMENTS                                                                               \
    " 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"               \
    "element face 4\nproperty list uchar uchar vertex_indices\nend_header\n"
#define FACET(a, b, c)                                                                             \
    "facet normal 0 0 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet"  \
    "\n"

static const float corners[4][3] = {{0, 0, 0}, {3, 0, 0}, {0, 2, 0}, {0, 0, 1}};
static const uint8_t faces[4][4] = {{3, 0, 2, 1}, {3, 0, 1, 3}, {3, 0, 3, 2}, {3, 1, 2, 3}};

static const char *const texts[][2] = {
    {"tank.obj", OBJ_CORNERS OBJ_FACES},
    {"tank.off", "OFF\n# a comment\n4 4 0\n" CORNERS FACES},
    {"tank.ply", "ply\nformat ascii" PLY_ELEMENTS CORNERS FACES},
    {"tank.stl",
     "solid tank\n" FACET("0 0 0", "0 2 0", "3 0 0") FACET("0 0 0", "3 0 0", "0 0 1")
         FACET("0 0 0", "0 0 1", "0 2 0") FACET("3 0 0", "0 2 0", "0 0 1") "endsolid\n"},
};
enum { TEXTS = sizeof texts / sizeof *texts, FORMATS = TEXTS + 2 };

static void write_binary_stl(FILE *file)
{
    fwrite((char[80]){"solid, as some binary files begin"}, 80, 1, file);
    fwrite(&(uint32_t){4}, 4, 1, file);
    for (int face = 0; face < 4; face++) {
        fwrite(corners[0], 12, 1, file);
        for (int k = 1; k <= 3; k++)
            fwrite(corners[faces[face][k]], 12, 1, file);
        fwrite("\0", 2, 1, file);
    }
}

// Writes the tetrahedron in one of the formats, less its last `missing` bytes.
static const char *write_format(int format, long missing)
{
    const char *name = format < TEXTS    ? texts[format][0]
                       : format == TEXTS ? "TANK.STL"
                                         : "tank.ply";
    FILE *file = fopen(name, "wb");
    ck_assert_ptr_nonnull(file);
    if (format < TEXTS) {
        fputs(texts[format][1], file);
    } else if (format == TEXTS) {
        write_binary_stl(file);
    } else {
        fputs("ply\nformat binary_little_endian" PLY_ELEMENTS, file);
        fwrite(corners, sizeof corners, 1, file);
        fwrite(faces, sizeof faces, 1, file);
    }
    long size = ftell(file);
    ck_assert(fclose(file) == 0 && truncate(name, size - missing) == 0);
    return name;
}

START_TEST(every_format_gives_the_same_tank)
{
    ASSERT_NEAR(capacity(scene_of(write_format(_i, 0))), 1, 0.003);
    ck_assert(logged("4 triangles, 1 part, 0 holes") && !logged("hint"));
}
END_TEST

START_TEST(a_file_that_is_cut_off_is_refused)
{
    const char *name = write_format(_i, 3);
    assert_refused(scene_of(name), name, "cut off");
}
END_TEST

START_TEST(gltf_nodes_place_their_meshes)
{
    FILE *file = fopen("tank.bin", "wb");
    ck_assert_ptr_nonnull(file);
    for (int corner = 0; corner < 12; corner++)
        fwrite(corners[faces[corner / 3][corner % 3 + 1]], 12, 1, file);
    fclose(file);
    scratch_write_text(
        "tank.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":["
        "{\"scale\":[2,2,2],\"mesh\":0,\"children\":[1]},"
        "{\"translation\":[-1,0,0],\"scale\":[-1,1,1],\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":12,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":144}],"
        "\"buffers\":[{\"uri\":\"tank.bin\",\"byteLength\":144}]}");
    ASSERT_NEAR(capacity(scene_of("tank.gltf")), 16, 0.01);
    ck_assert(logged("2 parts") && !logged("hint"));
}
END_TEST

static void add_to_archive(zipFile archive, const char *name, const char *text)
{
    ck_assert_int_eq(
        zipOpenNewFileInZip(archive, name, NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, 6), 0);
    ck_assert_int_eq(zipWriteInFileInZip(archive, text, strlen(text)), 0);
    ck_assert_int_eq(zipCloseFileInZip(archive), 0);
}

START_TEST(a_3mf_file_declares_its_unit)
{
    char model[1024];
    snprintf(
        model, sizeof model,
        "<?xml version='1.0'?><model %s><resources><object id='1' type='model'><mesh><vertices>"
        "<vertex x='0' y='0' z='0'/><vertex x='3' y='0' z='0'/><vertex x='0' y='2' z='0'/>"
        "<vertex x='0' y='0' z='1'/></vertices><triangles><triangle v1='0' v2='2' v3='1'/>"
        "<triangle v1='0' v2='1' v3='3'/><triangle v1='0' v2='3' v3='2'/>"
        "<triangle v1='1' v2='2' v3='3'/></triangles></mesh></object></resources>"
        "<build><item objectid='1'/></build></model>",
        _i == 0 ? "" : "unit=\"inch\"");
    zipFile archive = zipOpen("tank.3mf", APPEND_STATUS_CREATE);
    add_to_archive(archive, "_rels/.rels",
                   "<Relationships><Relationship Target='/3D/3dmodel.model' Id='r' Type='http://"
                   "schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>");
    add_to_archive(archive, "3D/3dmodel.model", model);
    zipClose(archive, NULL);
    ASSERT_NEAR(capacity(scene_of("tank.3mf")), pow(_i == 0 ? 0.001 : 0.0254, 3), 0.003);
}
END_TEST

START_TEST(units_and_up_place_a_file_about_its_own_origin)
{
    Mesh mesh = {0};
    add_box(&mesh, vec3(100, 200, 300), vec3(900, 400, 600));
    Scene scene = scene_of(save(&mesh, "tank.obj"));
    scene.units = UNITS_MM;
    scene.up = SCENE_UP_Z;
    Shape *shape = load(scene);
    Vec3 low, high;
    shape_bounds(shape, &low, &high);
    ck_assert_float_lt(vec3_length(vec3_sub(low, vec3(0.1f, 0.3f, -0.4f))), 1e-5);
    ck_assert_float_lt(vec3_length(vec3_sub(high, vec3(0.9f, 0.6f, -0.2f))), 1e-5);
    shape_destroy(shape);
    ck_assert(!logged("hint"));
    ASSERT_NEAR(capacity(scene_of("tank.obj")), 48e6, 1e-4);
    ck_assert(logged("hint: tank.obj states no unit") && logged("--units mm makes that 0.8 m"));
}
END_TEST

static const char *const bad_files[][3] = {
    {"empty.stl", "", "empty"},
    {"header.ply", "ply\nformat ascii 1.0\nelement vertex 4\nprop", "cut off"},
    {"hangs.ply", "\nply\nformat ascii 1.0\nelement vertex 4\nprop", "damaged"}, // assimp 5.2 loops
    {"many.ply", "ply\nformat ascii 1.0\nelement face 900000000\n", "limit"},
    {"points.obj", OBJ_CORNERS "p 1 2 3 4\n", "no triangles"},
    {"nan.obj", OBJ_CORNERS "v 0 nan 0\n" OBJ_FACES "f 1 2 5\n", "not a finite number"},
    {"huge.obj", OBJ_CORNERS "v 0 3e38 0\n" OBJ_FACES "f 1 2 5\n", "limit"},
    {"index.obj", OBJ_CORNERS OBJ_FACES "f 1 2 9\n", "out of range"},
    {"level.obj", OBJ_CORNERS "f 1 2 4\n", "flat"},
    {"slanted.obj", OBJ_CORNERS "f 2 3 4\n", "flat"},
    {"far.obj", "v 1e5 0 0\nv 100003 0 0\nv 1e5 2 0\nv 1e5 0 1\n" OBJ_FACES, "from its origin"},
    {"notes.txt", "no mesh at all\n", "not a mesh"},
};

START_TEST(a_bad_file_is_refused_by_name_and_cause)
{
    const char *name = scratch_write_text(bad_files[_i][0], bad_files[_i][1]);
    assert_refused(scene_of(name), name, bad_files[_i][2]);
}
END_TEST

START_TEST(a_tangle_of_triangles_is_refused)
{
    Mesh mesh = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        float inset = 0.01f * test_random(&seed);
        add_box(&mesh, vec3(inset, 0, 0), vec3(1 + inset, 0.2f + inset, 0.2f + inset));
    }
    assert_refused(scene_of(save(&mesh, "tangle.obj")), "tangle.obj", "too tangled");
}
END_TEST

START_TEST(a_bad_name_is_refused)
{
    assert_refused(scene_of("missing.stl"), "missing.stl", "No such file");
    assert_refused(scene_of("/tmp"), "/tmp", "not an ordinary file");
    assert_refused(scene_of("rabbit"), "rabbit", "expected bunny");
    const char *names[] = {"box:1x2",   "box:1x1x0",   "box:1x1x1e-9",
                           "sphere:-1", "sphere:1e30", "cylinder:"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        Scene scene = scene_of(names[i]);
        Error error;
        ck_assert_msg(!shape_check(&scene, &error) && strstr(error.message, names[i]), "%s",
                      names[i]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("container files");
    TCase *tests = scratch_case(suite, "files");
    tcase_add_loop_test(tests, every_format_gives_the_same_tank, 0, FORMATS);
    tcase_add_loop_test(tests, a_file_that_is_cut_off_is_refused, 0, FORMATS);
    tcase_add_test(tests, gltf_nodes_place_their_meshes);
    tcase_add_loop_test(tests, a_3mf_file_declares_its_unit, 0, 2);
    tcase_add_test(tests, units_and_up_place_a_file_about_its_own_origin);
    tcase_add_loop_test(tests, a_bad_file_is_refused_by_name_and_cause, 0,
                        sizeof bad_files / sizeof *bad_files);
    tcase_add_test(tests, a_tangle_of_triangles_is_refused);
    tcase_add_test(tests, a_bad_name_is_refused);
    return suite;
}
