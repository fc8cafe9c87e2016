/* The index of selectors against asking each object in turn, on seeded input. */
#include "model/selector_index.h"
#include "scheduler/node_generator.h"
#include "testing.h"

#include <string.h>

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

/* Each of the names has a budget of the fleet, of the member, of both or of neither. */
enum { NAMES = 12, FLEET = 0, MEMBER = 1 };

static void redraw(Generator *generator, SelectorIndex *index, ObjectRef *slot, size_t number)
{
    if (*slot)
        selector_index_remove(index, *slot);
    *slot = NULL;
    if (generate_chance(generator, 30))
        return;
    Pool *pool = generator->fleet->decoder.pool;
    Object *budget = arena_copy(pool_arena(pool), generate_budget(generator), sizeof *budget);
    budget->ns = SYM_DEFAULT;
    budget->name = pool_sym_printf(pool, "b%zu", number);
    selector_index_add(index, *slot = budget, number);
}

static GPtrArray *scan(ObjectRef budgets[][NAMES], Labels labels)
{
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; i < NAMES; i++) {
        const Object *budget = budgets[MEMBER][i] ? budgets[MEMBER][i] : budgets[FLEET][i];
        if (budget && selector_matches(selector_of(budget), labels))
            g_ptr_array_add(found, (void *)budget);
    }
    return found;
}

static bool are_equal(const GPtrArray *a, const GPtrArray *b)
{
    return a->len == b->len && (!a->len || !memcmp(a->pdata, b->pdata, a->len * sizeof(void *)));
}

static void follows_own_and_inherited_objects(void **state G_GNUC_UNUSED)
{
    Generator generator = {test_fleet_new(), {1}, TOPICS_ALL};
    g_autoptr(SelectorIndex) general = selector_index_new();
    g_autoptr(SelectorIndex) own = selector_index_new();
    selector_index_inherit(own, general);
    ObjectRef budgets[2][NAMES] = {0};
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    size_t spared = 0;
    for (int round = 0; round < 500; round++) {
        Labels labels = generate_shape(&generator)->labels;
        g_autoptr(GPtrArray) before = scan(budgets, labels);
        uint64_t version = selector_index_version_for(own, SYM_DEFAULT, labels);
        size_t level = generate_below(&generator, 2), number = generate_below(&generator, NAMES);
        redraw(&generator, level == FLEET ? general : own, &budgets[level][number], number);

        g_autoptr(GPtrArray) after = scan(budgets, labels);
        selector_index_find(own, SYM_DEFAULT, labels, found);
        assert_true(are_equal(found, after));
        if (selector_index_version_for(own, SYM_DEFAULT, labels) == version) {
            assert_true(are_equal(before, after));
            spared++;
        }
    }
    assert_true(spared > 50);
    test_fleet_free(generator.fleet);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_TEST(tests, finds_what_a_scan_finds);
    ADD_TEST(tests, follows_own_and_inherited_objects);
    return tests_run(tests);
}
