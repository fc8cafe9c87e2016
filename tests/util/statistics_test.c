#include "testing.h"
#include "util/random.h"
#include "util/statistics.h"

#include <math.h>

static void one_sample_has_no_interval(G_GNUC_UNUSED void **state)
{
    Mean mean = mean_of((double[]){7}, 1);
    assert_true(mean.value == 7 && isnan(mean.margin));
}

/* Student's own example: the hours of sleep that one drug gave ten patients over another. */
static void the_interval_is_students(G_GNUC_UNUSED void **state)
{
    Mean mean = mean_of((double[]){1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4}, 10);
    assert_float_equal(mean.value - mean.margin, 0.7001142, 1e-6);
    assert_float_equal(mean.value + mean.margin, 2.4598858, 1e-6);
}

static void the_series_meets_the_tables(G_GNUC_UNUSED void **state)
{
    static const struct {
        size_t freedom;
        double t;
    } known[] = {{1, 12.7062}, {11, 2.20099}, {19, 2.09302}, {30, 2.04227}, {120, 1.97993}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        size_t count = known[i].freedom + 1;
        g_autofree double *samples = g_new0(double, count);
        samples[0] = (double)count; /* which makes the standard error 1 */
        assert_float_equal(mean_of(samples, count).margin, known[i].t, 2e-5);
    }
}

static void percentiles_go_by_nearest_rank(G_GNUC_UNUSED void **state)
{
    g_autofree Distribution *distribution = g_new0(Distribution, 1);
    assert_int_equal(distribution_percentile(distribution, 50), 0);
    for (uint64_t number = 1; number <= 100; number++)
        distribution_add(distribution, number);
    assert_int_equal(distribution_percentile(distribution, 50), 50);
    assert_int_equal(distribution_percentile(distribution, 99), 99);
    distribution_add(distribution, UINT64_MAX);
    assert_int_equal(distribution_percentile(distribution, 100), UINT64_MAX);
}

static void numbers_of_any_size_keep_their_precision(G_GNUC_UNUSED void **state)
{
    Random random = {1};
    for (int round = 0; round < 640; round++) {
        g_autofree Distribution *distribution = g_new0(Distribution, 1);
        uint64_t number = random_next(&random) >> round % 64;
        distribution_add(distribution, number);
        uint64_t got = distribution_percentile(distribution, 50);
        assert_true(got >= number && got - number <= number / 64);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_sample_has_no_interval),
        cmocka_unit_test(the_interval_is_students),
        cmocka_unit_test(the_series_meets_the_tables),
        cmocka_unit_test(percentiles_go_by_nearest_rank),
        cmocka_unit_test(numbers_of_any_size_keep_their_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
