/* The heap against a search of all keys, as they come in order, nearly so, and at random. */
#include "testing.h"
#include "util/heap.h"
#include "util/random.h"

enum { KEYS = 40 };

static const struct Row {
    const char *name;
    int disorder; /* in a thousand steps */
} rows[] = {{"in order", 0}, {"nearly in order", 15}, {"at random", 1000}};

static HeapKey *first_by_search(HeapKey *keys, const bool *present)
{
    HeapKey *first = NULL;
    for (size_t i = 0; i < KEYS; i++)
        if (present[i] && (!first || heap_key_precedes(&keys[i], first)))
            first = &keys[i];
    return first;
}

static void first_is_the_least(void **state)
{
    const struct Row *row = *state;
    HeapKey keys[KEYS] = {0};
    bool present[KEYS] = {0};
    Heap heap = {0};
    Random random = {1};
    for (int64_t now = 0; now < 20000; now++) {
        bool is_odd = random_between(&random, 0, 999) < row->disorder;
        HeapKey *key = &keys[random_between(&random, 0, KEYS - 1)];
        bool puts = random_between(&random, 0, 99) < (now / 500 % 2 ? 70 : 30);
        if (puts && (is_odd || !key->slot)) {
            int64_t when = is_odd ? now + random_between(&random, -30, 30) : now;
            heap_put_like(&heap, key, &(HeapKey){when, (uint64_t)now, 0, 0});
            present[key - keys] = true;
        } else if (!puts && heap.count) {
            key = is_odd ? key : heap_first(&heap);
            heap_remove(&heap, key);
            present[key - keys] = false;
        }
        assert_ptr_equal(heap_first(&heap), first_by_search(keys, present));
        assert_int_equal(key->slot != 0, present[key - keys]);
    }
    assert_in_range(heap.room, 1, 4 * KEYS);
    heap_clear(&heap);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, first_is_the_least);
    return tests_run(tests);
}
