/* The index of selectors against asking each object in turn, on seeded input. */
#include "model/selector_index.h"
#include "scheduler/node_generator.h"
#include "testing.h"

static void finds_what_a_scan_finds(void **state G_GNUC_UNUSED)
{
    Generator generator = {test_fleet_new(), {1}, TOPICS_ALL};
    ObjectRef budgets[40];
    for (size_t i = 0; i < G_N_ELEMENTS(budgets); i++)
        budgets[i] = generate_budget(&generator);
    ObjectList all = {budgets, G_N_ELEMENTS(budgets)};
    g_autoptr(SelectorIndex) index = selector_index_new();
    for (size_t i = 0; i < all.count; i++)
        selector_index_add(index, budgets[i], i);
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    size_t matches = 0;
    for (int round = 0; round < 200; round++) {
        const Shape *shape = generate_shape(&generator);
        selector_index_find(index, shape->ns, shape->labels, found);
        guint count = 0;
        FOR_EACH (budget, all) {
            if ((*budget)->ns != shape->ns ||
                !selector_matches(selector_of(*budget), shape->labels))
                continue;
            assert_true(count < found->len);
            assert_ptr_equal(found->pdata[count++], *budget);
        }
        assert_int_equal(found->len, count);
        matches += count;
    }
    assert_in_range(matches, 200, 200 * all.count / 2);
    test_fleet_free(generator.fleet);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_TEST(tests, finds_what_a_scan_finds);
    return tests_run(tests);
}
