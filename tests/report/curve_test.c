#include "report/curve.h"
#include "testing.h"

#include <math.h>

static double area_under(CurveSteps steps)
{
    double area = 0;
    for (size_t i = 0; i + 1 < steps.count; i++)
        area += steps.at[i].level * (double)(steps.at[i + 1].at - steps.at[i].at);
    return area;
}

static void only_changes_that_last_are_kept(G_GNUC_UNUSED void **state)
{
    static const CurveStep given[] = {{0, 10}, {0, 20}, {5, 20}, {7, 90}, {7, 20}, {9, 30}};
    Curve *curve = curve_new();
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++)
        curve_set(curve, given[i].at, given[i].level);
    CurveSteps steps = curve_steps(curve);
    assert_int_equal(steps.count, 2);
    assert_true(steps.at[0].at == 0 && steps.at[0].level == 20);
    assert_true(steps.at[1].at == 9 && steps.at[1].level == 30);
    curve_free(curve);
}

static void a_long_run_is_thinned_and_keeps_its_area(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Curve *curve = curve_new();
    double area = 0, level = 0;
    Time now = 0;
    curve_set(curve, now, level);
    for (int i = 0; i < 50 * CURVE_STEPS; i++) {
        Time pause = g_rand_int_range(random, 0, i % 9000 ? 100 : 1000 * 1000);
        area += level * (double)pause;
        now += pause;
        level = g_rand_double_range(random, 0, 100);
        curve_set(curve, now, level);
        assert_true(curve_steps(curve).count <= CURVE_STEPS);
    }
    CurveSteps steps = curve_steps(curve);
    for (size_t i = 1; i < steps.count; i++)
        assert_true(steps.at[i - 1].at < steps.at[i].at);
    assert_true(steps.at[steps.count - 1].at == now && steps.at[steps.count - 1].level == level);
    assert_true(fabs(area_under(steps) / area - 1) < 1e-9);
    curve_free(curve);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_TEST(tests, only_changes_that_last_are_kept);
    ADD_TEST(tests, a_long_run_is_thinned_and_keeps_its_area);
    return tests_run(tests);
}
