/* The fit tree against a search of all points. */
#include "testing.h"
#include "util/fit_tree.h"
#include "util/random.h"

enum { ITEMS = 60 };

static const struct Row {
    const char *name;
    int64_t least, most; /* of a coordinate */
} rows[] = {
    {"few values, so many equal points", 0, 2},
    {"both signs", -1000, 1000},
    {"values that are equal as floats", INT64_MAX - 9, INT64_MAX - 1},
};

static FitPoint draw_point(const struct Row *row, Random *random)
{
    FitPoint point = {0};
    for (size_t i = 0; i < FIT_DIMENSIONS; i += 2)
        point.at[i] = random_between(random, row->least, row->most);
    return point;
}

static bool is_within(const FitPoint *point, G_GNUC_UNUSED const FitTurn *turn, void *limit)
{
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        if (point->at[i] > ((const FitPoint *)limit)->at[i])
            return false;
    return true;
}

static void check_search(FitTree *tree, const FitItem *items, FitPoint limit)
{
    size_t left = 0;
    for (size_t i = 0; i < ITEMS; i++)
        left += items[i].is_held && is_within(&items[i].point, NULL, &limit);
    fit_tree_search(tree);
    const FitItem *last = NULL;
    for (const FitItem *item; (item = fit_tree_next(tree, is_within, &limit)); last = item) {
        assert_true(item->is_held && is_within(&item->point, NULL, &limit));
        assert_true(!last || fit_turn_compare(&last->turn, &item->turn) < 0);
        left--;
    }
    assert_int_equal(left, 0);
}

static bool count_visit(G_GNUC_UNUSED const FitItem *item, void *visits)
{
    ++*(size_t *)visits;
    return true;
}

static void check_visit(const FitTree *tree, const FitItem *items, FitBounds bounds)
{
    size_t within = 0, visits = 0;
    for (size_t i = 0; i < ITEMS; i++)
        within += items[i].is_held && items[i].turn.at[0] <= bounds.last &&
                  is_within(&items[i].point, NULL, &bounds.most);
    fit_tree_visit(tree, &bounds, count_visit, &visits);
    assert_int_equal(visits, within);
}

static void finds_all_in_turn(void **state)
{
    FitItem items[ITEMS] = {0};
    FitTree tree = {0};
    Random random = {1};
    for (int64_t step = 0; step < 5000; step++) {
        FitItem *item = &items[random_between(&random, 0, ITEMS - 1)];
        fit_tree_remove(&tree, item);
        if (random_between(&random, 0, 99) < (step / 500 % 2 ? 2 : 80)) {
            item->point = draw_point(*state, &random);
            item->turn = (FitTurn){{random_between(&random, -2, 2), 0, 0, step}};
            fit_tree_add(&tree, item);
        }
        check_search(&tree, items, draw_point(*state, &random));
        check_visit(&tree, items, (FitBounds){draw_point(*state, &random), step % 3});
    }
    fit_tree_clear(&tree);
    for (size_t i = 0; i < ITEMS; i++)
        assert_false(items[i].is_held);
}

static bool count_and_test(const FitPoint *point, G_GNUC_UNUSED const FitTurn *turn, void *tests)
{
    ++*(int *)tests;
    return point->at[0] + point->at[1] < 4000;
}

/* Where one resource is low the other is high, so the least of a mixed set would always pass. */
static void passes_over_opposed_requests(G_GNUC_UNUSED void **state)
{
    enum { MANY = 4096 };
    g_autofree FitItem *items = g_new0(FitItem, MANY);
    FitTree tree = {0};
    Random random = {1};
    for (int64_t i = 0; i < MANY; i++) {
        int64_t cpu = random_between(&random, 1, 5000);
        items[i] =
            (FitItem){.point = {{cpu, 5001 - cpu}}, .turn = fit_turn_of(&(HeapKey){.time = i})};
        fit_tree_add(&tree, &items[i]);
    }
    int tests = 0;
    fit_tree_search(&tree);
    assert_null(fit_tree_next(&tree, count_and_test, &tests));
    assert_in_range(tests, 1, 40);
    fit_tree_clear(&tree);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, finds_all_in_turn);
    ADD_TEST(tests, passes_over_opposed_requests);
    return tests_run(tests);
}
