// Which space a flawed mesh encloses, and where a vessel's hollow is.
#include "tests/container/tanks.h"

static Vec3 all(float value)
{
    return vec3(value, value, value);
}

static double capacity_of(Mesh *mesh)
{
    return capacity(scene_of(save(mesh, "tank.obj")));
}

START_TEST(a_hole_is_capped_flat_however_the_tank_is_turned)
{
    Mesh mesh = unit_box();
    open_side(&mesh, vec3(0, 1, 0));
    turn_mesh(&mesh, _i == 0 ? quat_identity() : askew());
    mix_winding(&mesh, _i);
    ASSERT_NEAR(capacity_of(&mesh), 1, 0.002);
    ck_assert(logged("1 part, 1 hole"));
}
END_TEST

START_TEST(inverted_and_doubled_faces_change_nothing)
{
    Mesh mesh = unit_box();
    for (size_t t = 0; t < mesh.triangle_count; t++)
        mesh_flip_triangle(&mesh, t);
    if (_i == 1)
        add_box(&mesh, all(0), all(1));
    ASSERT_NEAR(capacity_of(&mesh), 1, 0.001);
}
END_TEST

START_TEST(triangles_that_do_not_quite_meet_still_enclose)
{
    Mesh box = unit_box(), soup = {0};
    uint64_t seed = 3;
    Error error;
    for (size_t t = 0; t < box.triangle_count; t++)
        ck_assert(mesh_add_triangle(&soup, mesh_triangle(&box, t), &error));
    for (uint32_t i = 0; i < soup.vertex_count; i++)
        soup.positions[i] = vec3_add(soup.positions[i], all(3e-4f * test_random(&seed)));
    mix_winding(&soup, seed);
    ASSERT_NEAR(capacity_of(&soup), 1, 0.002);
    mesh_free(&box);
}
END_TEST

START_TEST(parts_that_cross_or_touch_are_united_with_no_wall_between)
{
    Mesh mesh = unit_box();
    float from = (float[]){0.8f, 1}[_i];
    add_box(&mesh, vec3(from, 0.2f, 0.2f), vec3(2, 0.8f, 0.8f));
    mix_winding(&mesh, 4);
    Container *container = build(scene_of(save(&mesh, "tank.obj")), 0.03f);
    ASSERT_NEAR(container->volume, 1.36, 0.001);
    ASSERT_NEAR(distance_field_at(&container->field, vec3(1, 0.4f, 0.5f)), 0.2, 0.03);
    container_destroy(container);
}
END_TEST

START_TEST(a_closed_part_inside_another_is_solid_and_one_inside_that_is_a_chamber)
{
    Mesh mesh = unit_box();
    add_box(&mesh, all(0.1f), all(0.9f));
    if (_i == 1)
        add_box(&mesh, all(0.25f), all(0.75f));
    mix_winding(&mesh, 5);
    ASSERT_NEAR(capacity_of(&mesh), 1 - 0.512 + 0.125 * _i, 0.001);
}
END_TEST

START_TEST(a_block_on_the_floor_of_an_open_tank_is_solid)
{
    Mesh mesh = unit_box();
    open_side(&mesh, vec3(0, 1, 0));
    add_box(&mesh, vec3(0.25f, 0, 0.25f), vec3(0.75f, 0.5f, 0.75f));
    ASSERT_NEAR(capacity_of(&mesh), 0.875, 0.002);
}
END_TEST

START_TEST(a_block_where_two_parts_overlap_is_solid)
{
    Mesh mesh = unit_box();
    add_box(&mesh, vec3(0.2f, 0.1f, 0.1f), vec3(1.5f, 0.9f, 0.9f));
    add_box(&mesh, all(0.3f), all(0.8f));
    ASSERT_NEAR(capacity_of(&mesh), 1.32 - 0.125, 0.001);
}
END_TEST

START_TEST(a_thin_wall_between_chambers_is_thickened)
{
    Mesh mesh = unit_box();
    add_box(&mesh, vec3(1.002f, 0, 0), vec3(2, 1, 1));
    Container *container = build(scene_of(save(&mesh, "tank.obj")), 0.04f);
    ck_assert_float_eq_tol(distance_field_at(&container->field, vec3(0.961f, 0.5f, 0.5f)), 0, 1e-3);
    ck_assert_float_eq_tol(distance_field_at(&container->field, vec3(1.041f, 0.5f, 0.5f)), 0, 1e-3);
    ASSERT_NEAR(container->volume, 1.92, 0.005);
    ck_assert(logged("thickened"));
    container_destroy(container);
}
END_TEST

START_TEST(low_ribs_are_not_thickened)
{
    Mesh mesh = unit_box();
    for (int rib = 1; rib < 10; rib++)
        add_box(&mesh, vec3(0.1f * rib, 0, 0), vec3(0.1f * rib + 0.02f, 0.03f, 1));
    Container *container = build(scene_of(save(&mesh, "tank.obj")), 0.04f);
    ASSERT_NEAR(container->volume, 1 - 9 * 0.02 * 0.03, 0.001);
    ck_assert(!logged("thickened"));
    container_destroy(container);
}
END_TEST

START_TEST(a_passage_narrower_than_the_particles_gets_a_warning)
{
    Mesh mesh = unit_box();
    add_box(&mesh, vec3(1.5f, 0, 0), vec3(2.5f, 1, 1));
    add_box(&mesh, vec3(0.9f, 0.1f, 0.1f), vec3(1.6f, 0.3f, _i == 0 ? 0.11f : 0.3f));
    container_destroy(build(scene_of(save(&mesh, "tank.obj")), 0.04f));
    ck_assert_int_eq(logged("narrower than the particles"), _i == 0);
}
END_TEST

// Its hollow is 0.8 m deep and 1 m square, less the walls. It stands on a rim, and has a handle.
static const char *save_mug(float wall, Quat rotation)
{
    Mesh mesh = {0};
    add_box(&mesh, vec3(0.0005f, 0.1f, 0.0005f), vec3(0.9995f, 0.2f, 0.9995f));
    for (int side = 0; side < 2; side++) {
        float at = side ? 1 - wall : 0;
        add_box(&mesh, vec3(at, 0, 0.0002f), vec3(at + wall, 1, 0.9998f));
        add_box(&mesh, vec3(0.0002f, 0, at), vec3(0.9998f, 1, at + wall));
    }
    add_box(&mesh, vec3(0.9995f, 0.4f, 0.4f), vec3(1.3f, 0.6f, 0.6f));
    turn_mesh(&mesh, rotation);
    return save(&mesh, "mug.obj");
}

START_TEST(a_cavity_is_the_hollow_up_to_the_rim)
{
    float wall = (float[]){0.1f, 0.002f}[_i]; // the second is a fifth of a cell
    Scene scene = scene_of(save_mug(wall, quat_identity()));
    scene.interior = SCENE_INTERIOR_CAVITY;
    Container *container = build(scene, 0.02f);
    ASSERT_NEAR(container->volume, 0.8 * pow(1 - 2 * wall, 2), 0.002);
    ASSERT_NEAR(container->low.y, 0.2, 0.01);
    ASSERT_NEAR(distance_field_at(&container->field, vec3(0.5f, 0.95f, 0.5f)), 0.05, 0.02);
    ASSERT_NEAR(mesh_size(&container->mesh), 1.3, 1e-4);
    ASSERT_NEAR(distance_field_at(&container->vessel, vec3(1.15f, 0.45f, 0.5f)), 0.05, 0.03);
    container_destroy(container);
}
END_TEST

START_TEST(a_vessel_gets_a_hint_that_names_the_flags)
{
    capacity(scene_of(save_mug(0.1f, quat_from_turn(vec3(_i * PI_F / 2, 0, 0)))));
    ck_assert(logged(_i == 0 ? "--interior cavity fills" : "--interior cavity --up z fills"));
}
END_TEST

START_TEST(a_shape_with_no_hollow_has_no_cavity)
{
    Mesh mesh = unit_box();
    Scene scene = scene_of(save(&mesh, "block.obj"));
    scene.interior = SCENE_INTERIOR_CAVITY;
    assert_refused(scene, "block.obj", "no hollow");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("container interior");
    TCase *tests = scratch_case(suite, "interior");
    tcase_add_loop_test(tests, a_hole_is_capped_flat_however_the_tank_is_turned, 0, 2);
    tcase_add_loop_test(tests, inverted_and_doubled_faces_change_nothing, 0, 2);
    tcase_add_test(tests, triangles_that_do_not_quite_meet_still_enclose);
    tcase_add_loop_test(tests, parts_that_cross_or_touch_are_united_with_no_wall_between, 0, 2);
    tcase_add_loop_test(
        tests, a_closed_part_inside_another_is_solid_and_one_inside_that_is_a_chamber, 0, 2);
    tcase_add_test(tests, a_block_on_the_floor_of_an_open_tank_is_solid);
    tcase_add_test(tests, a_block_where_two_parts_overlap_is_solid);
    tcase_add_test(tests, a_thin_wall_between_chambers_is_thickened);
    tcase_add_test(tests, low_ribs_are_not_thickened);
    tcase_add_loop_test(tests, a_passage_narrower_than_the_particles_gets_a_warning, 0, 2);
    tcase_add_loop_test(tests, a_cavity_is_the_hollow_up_to_the_rim, 0, 2);
    tcase_add_loop_test(tests, a_vessel_gets_a_hint_that_names_the_flags, 0, 2);
    tcase_add_test(tests, a_shape_with_no_hollow_has_no_cavity);
    return suite;
}
