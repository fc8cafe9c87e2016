/* Equal values get one address, however the pool finds them. */
#include "testing.h"
#include "util/pool.h"
#include "util/random.h"

typedef struct {
    const int64_t *part;
    int64_t rest[2];
} Whole;

static void equal_wholes_have_one_address(void **state G_GNUC_UNUSED)
{
    enum { PARTS = 300, RESTS = 3, SIZES = 2 };
    g_autoptr(Pool) pool = pool_new();
    const Whole *first[PARTS][RESTS][SIZES] = {0};
    Random random = {1};
    for (int round = 0; round < 5000; round++) {
        int64_t part = random_between(&random, 0, PARTS - 1);
        int64_t rest = random_between(&random, 0, RESTS - 1);
        size_t cut = (size_t)random_between(&random, 0, SIZES - 1);
        Whole whole = {part ? POOL_SHARE(pool, &part) : NULL, {rest}};
        size_t size = sizeof whole - cut * sizeof rest;

        const Whole *shared = pool_share_through(pool, whole.part, &whole, size);
        assert_memory_equal(shared, &whole, size);
        if (!first[part][rest][cut])
            first[part][rest][cut] = shared;
        assert_ptr_equal(shared, first[part][rest][cut]);
        assert_ptr_not_equal(shared, first[part][rest][!cut]);
    }
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_TEST(tests, equal_wholes_have_one_address);
    return tests_run(tests);
}
