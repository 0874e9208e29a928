// Obstacles in a box 1 m long, 0.5 m high and 0.4 m wide.
#include "tests/container/tanks.h"

#define SPACING 0.02f

static Scene with_obstacle(Mesh *obstacle)
{
    Scene scene = scene_of("box:1x0.5x0.4");
    scene.obstacles = (OptionTexts){{save(obstacle, "baffle.obj")}, 1};
    return scene;
}

static float distance_at_x(const Container *container, float x)
{
    return distance_field_at(&container->field, vec3(x, 0.15f, 0.2f));
}

START_TEST(a_thick_obstacle_keeps_its_shape_and_displaces_its_volume)
{
    Mesh mesh = {0};
    float beyond = _i == 0 ? 0.1f : 0; // or flush with the floor and the sides
    add_box(&mesh, vec3(0.403f, -beyond, -beyond), vec3(0.603f, 0.3f, 0.4f + beyond));
    add_box(&mesh, vec3(0.45f, 0.1f, 0.1f), vec3(0.6f, 0.2f, 0.3f)); // makes nothing thin
    mix_winding(&mesh, 1);
    Scene scene = with_obstacle(&mesh);
    ASSERT_NEAR(capacity(scene), 0.2 - 0.024, 0.002);
    Container *container = build(scene, SPACING);
    ASSERT_NEAR(container_volume(container, 0.2f), 0.8 * 0.2 * 0.4, 0.002);
    ck_assert_float_eq_tol(distance_at_x(container, 0.373f), 0.03, 1e-4);
    ck_assert_float_eq_tol(distance_at_x(container, 0.433f), -0.03, 1e-4);
    ck_assert_float_lt(distance_field_at(&container->field, vec3(0.5f, 0, 0.2f)), -2 * SPACING);
    ck_assert(!logged("warning"));
    container_destroy(container);
}
END_TEST

START_TEST(a_sheet_plate_or_rod_grows_to_the_least_thickness_about_its_middle)
{
    Mesh mesh = {0};
    Error error;
    if (_i == 0) {
        Vec3 corners[4] = {{0.5f, 0, 0}, {0.5f, 0.3f, 0}, {0.5f, 0.3f, 0.4f}, {0.5f, 0, 0.4f}};
        ck_assert(mesh_add_quad(&mesh, corners, &error));
    } else if (_i < 3) {
        float half = _i == 1 ? 0.0005f : 0.015f;
        add_box(&mesh, vec3(0.5f - half, 0, 0), vec3(0.5f + half, 0.3f, 0.4f));
    } else {
        add_primitive(&mesh, PRIMITIVE_CYLINDER, vec3(0.498f, 0, 0.198f),
                      vec3(0.502f, 0.5f, 0.202f));
    }
    Container *container = build(with_obstacle(&mesh), SPACING);
    for (int side = -1; side <= 1; side += 2)
        ck_assert_float_eq_tol(distance_at_x(container, 0.5f + side * SPACING), 0, 1e-3);
    ck_assert_float_lt(distance_at_x(container, 0.5f), -0.7f * SPACING);
    if (_i < 3) // with its top edge rounded
        ASSERT_NEAR(0.2 - container->volume,
                    0.4 * (0.3 * 2 * SPACING + M_PI / 2 * SPACING * SPACING), 0.02);
    ck_assert(logged("warning: baffle.obj is thickened to 0.04 m"));
    container_destroy(container);
}
END_TEST

START_TEST(a_bent_sheet_encloses_nothing)
{
    Mesh mesh = {0};
    add_box(&mesh, vec3(0.3f, 0, 0.05f), vec3(0.7f, 0.4f, 0.35f));
    open_side(&mesh, vec3(0, 1, 0));
    Container *container = build(with_obstacle(&mesh), SPACING);
    ck_assert_float_eq_tol(distance_at_x(container, 0.4f), 0.1 - SPACING, 1e-3);
    container_destroy(container);
}
END_TEST

START_TEST(an_obstacle_takes_the_units_axes_and_size_of_the_container)
{
    Mesh tank = {0}, block = {0};
    add_box(&tank, vec3(0, 0, 0), vec3(500, 200, 250));
    add_box(&block, vec3(200, 0, 0), vec3(300, 200, 100));
    Scene scene = with_obstacle(&block);
    scene.container = save(&tank, "tank.obj");
    scene.units = UNITS_MM;
    scene.up = SCENE_UP_Z;
    scene.size = 1;
    Shape *shape = load(scene);
    ASSERT_NEAR(shape_volume(shape, 0.2f), 0.8 * 0.2 * 0.4, 0.005);
    ASSERT_NEAR(shape_volume(shape, INFINITY), 0.2 - 0.016, 0.002);
    shape_destroy(shape);
}
END_TEST

START_TEST(an_obstacle_that_misses_or_fills_the_container_is_refused)
{
    Mesh away = {0}, everywhere = {0};
    add_box(&away, vec3(400, 0, 0), vec3(600, 300, 400));
    assert_refused(with_obstacle(&away), "baffle.obj", "same coordinates and units");
    add_box(&everywhere, vec3(-1, -1, -1), vec3(2, 2, 2));
    assert_refused(with_obstacle(&everywhere), "obstacles", "no room");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("container obstacles");
    TCase *tests = scratch_case(suite, "obstacles");
    tcase_add_loop_test(tests, a_thick_obstacle_keeps_its_shape_and_displaces_its_volume, 0, 2);
    tcase_add_loop_test(tests, a_sheet_plate_or_rod_grows_to_the_least_thickness_about_its_middle,
                        0, 4);
    tcase_add_test(tests, a_bent_sheet_encloses_nothing);
    tcase_add_test(tests, an_obstacle_takes_the_units_axes_and_size_of_the_container);
    tcase_add_test(tests, an_obstacle_that_misses_or_fills_the_container_is_refused);
    return suite;
}
