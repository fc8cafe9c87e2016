/* server_test.c - the parts of the server that need no socket: the guard, the router and its
 * description, and the index of the queue. */
#include "document/reader.h"
#include "server/guard.h"
#include "server/queue_index.h"
#include "server/router.h"
#include "testing.h"

extern const char openapi_yaml[];

static const struct site_row {
    const char *name, *host, *origin;
    bool accepted;
} site_rows[] = {
    {"a program on this machine", "127.0.0.1:8642", NULL, true},
    {"localhost, in any case", "LocalHost:8642", NULL, true},
    {"IPv6 loopback", "[::1]:8642", NULL, true},
    {"HTTP/1.0 with no Host", NULL, NULL, true},
    {"the dashboard", "localhost:8642", "http://localhost:8642", true},
    {"every address is not loopback", "0.0.0.0:8642", NULL, false},
    {"nor is a public one", "192.0.2.1:8642", NULL, false},
    {"nor is no address", ":8642", NULL, false},
    {"a rebound name", "elsewhere.example:8642", NULL, false},
    {"a rebound name that is its own origin", "elsewhere.example", "http://elsewhere.example",
     false},
    {"a name that begins like loopback", "127.0.0.1.elsewhere.example", NULL, false},
    {"text after the bracket", "[::1].elsewhere.example", NULL, false},
    {"another site", "127.0.0.1:8642", "https://elsewhere.example", false},
    {"another port of this machine", "localhost:8642", "http://localhost:3000", false},
    {"a sandboxed page", "localhost:8642", "null", false},
    {"an origin with no Host", NULL, "http://localhost", false},
};

static void check_site(void **state)
{
    const struct site_row *row = *state;
    assert_int_equal(guard_accepts_site(row->host, row->origin), row->accepted);
}

static const struct token_row {
    const char *name, *authorization;
    bool accepted;
} token_rows[] = {
    {"the token", "Bearer secret", true},
    {"the scheme in any case", "bearer  secret", true},
    {"no header", NULL, false},
    {"an empty token", "Bearer ", false},
    {"a part of it", "Bearer secre", false},
    {"more than it", "Bearer secrets", false},
    {"another scheme", "Basic secret", false},
};

static void check_token(void **state)
{
    const struct token_row *row = *state;
    assert_int_equal(guard_accepts_token(row->authorization, "secret"), row->accepted);
}

static const Route *route_of(const char *method, const char *path)
{
    g_auto(GStrv) segments = g_strsplit(path + 1, "/", -1);
    size_t service;
    return route_find(method, (Texts){(const char *const *)segments, g_strv_length(segments)},
                      &service);
}

static void paths_match_whole_segments(void **state)
{
    (void)state;
    assert_non_null(route_of("GET", "/v1/bindings/a/b"));
    assert_null(route_of("GET", "/v1/bindings/a"));
    assert_null(route_of("GET", "/v1/binding"));
    assert_null(route_of("GET", "/v1/bindingsx"));
    assert_null(route_of("POST", "/v1/bindings/a/b/release/now"));
    assert_null(route_of("GET", "/v1/bindings/a/b/release"));
}

static const Value *described_paths(Arena *arena)
{
    g_autoptr(Problems) problems = problems_new(PROBLEMS_STRICT);
    Value *description =
        read_value(arena, "openapi.yaml", openapi_yaml, strlen(openapi_yaml), problems);
    assert_int_equal(problems_error_count(problems), 0);
    return value_get(description, "paths");
}

/* The Kubernetes API describes itself, and the dashboard is no API. */
static bool should_be_described(const Service *service, const Route *route)
{
    return service == &status_service || g_str_has_prefix(route->pattern, "/v1/");
}

static void every_route_is_described(void **state)
{
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const Value *paths = described_paths(arena);
    FOR_EACH (service, services_all()) {
        for (const Route *route = (*service)->routes; route->pattern; route++) {
            if (!should_be_described(*service, route))
                continue;
            g_autofree char *method = g_ascii_strdown(route->method, -1);
            const Value *operation = value_get(value_get(paths, route->pattern), method);
            if (!operation)
                fail_msg("%s %s is not described", route->method, route->pattern);
            assert_int_equal(route->needs_no_token, value_get(operation, "security") != NULL);
        }
    }
}

static void all_that_is_described_is_routed(void **state)
{
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const Value *paths = described_paths(arena);
    assert_true(paths->length > 0);
    VALUE_FOR_EACH (path, paths) {
        VALUE_FOR_EACH (operation, path) {
            g_autofree char *method = g_ascii_strup(operation->key, -1);
            const Route *route = route_of(method, path->key);
            if (!g_str_equal(method, "PARAMETERS"))
                assert_string_equal(route ? route->pattern : "no route", path->key);
        }
    }
}

enum { BINDINGS = 200, ROUNDS = 3000, PAGE = 7 };

static int by_turn(const void *a, const void *b)
{
    const HeapKey *first = &(*(Binding *const *)a)->spec.turn,
                  *second = &(*(Binding *const *)b)->spec.turn;
    return heap_key_precedes(second, first) - heap_key_precedes(first, second);
}

static GPtrArray *all_pages(const QueueIndex *index, QueueQuery query)
{
    GPtrArray *all = g_ptr_array_new();
    for (guint before = G_MAXUINT; all->len != before;) {
        before = all->len;
        query.after = all->len ? &((Binding *)all->pdata[all->len - 1])->spec.turn : NULL;
        g_ptr_array_extend_and_steal(all, queue_index_find(index, &query));
    }
    return all;
}

static void assert_pages_are_sorted(const QueueIndex *index, Binding *bindings, QueueQuery query)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (Binding *binding = bindings; binding < bindings + BINDINGS; binding++)
        if (binding->spec.workload && query.states & 1U << binding->status.state &&
            (!query.ns || binding->spec.workload->ns == query.ns))
            g_ptr_array_add(wanted, binding);
    g_ptr_array_sort(wanted, by_turn);
    g_autoptr(GPtrArray) got = all_pages(index, query);
    assert_int_equal(got->len, wanted->len);
    for (guint i = 0; i < got->len; i++)
        assert_ptr_equal(got->pdata[i], wanted->pdata[i]);
}

static void pages_agree_with_sorting(void **state)
{
    (void)state;
    const Object workloads[] = {{.ns = SYM_DEFAULT}, {.ns = SYM_CPU}};
    g_autofree Binding *bindings = g_new0(Binding, BINDINGS);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    QueueIndex *index = queue_index_new();
    for (int round = 0; round < ROUNDS; round++) {
        int which = g_rand_int_range(random, 0, BINDINGS);
        Binding *binding = &bindings[which];
        binding->spec.workload = round % 5 ? &workloads[which % 2] : NULL;
        binding->status.state = g_rand_int_range(random, 0, BINDING_STATE_COUNT);
        binding->spec.turn = (HeapKey){.priority = g_rand_int_range(random, -1, 2),
                                       .time = g_rand_int_range(random, -1, 2),
                                       .order = (uint64_t)which};
        (binding->spec.workload ? queue_index_put : queue_index_remove)(index, binding);
        if (round % 50 == 0)
            assert_pages_are_sorted(index, bindings,
                                    (QueueQuery){.states = g_rand_int(random),
                                                 .ns = round % 100 ? SYM_DEFAULT : NULL,
                                                 .limit = PAGE});
    }
    queue_index_free(index);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, site_rows, check_site);
    ADD_ROWS(tests, token_rows, check_token);
    ADD_TEST(tests, paths_match_whole_segments);
    ADD_TEST(tests, every_route_is_described);
    ADD_TEST(tests, all_that_is_described_is_routed);
    ADD_TEST(tests, pages_agree_with_sorting);
    return tests_run(tests);
}
