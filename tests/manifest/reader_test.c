/* Text to documents, and patches. JSON in the tables is written with ' for ". */
#include "testing.h"

#include "document/patch.h"
#include "document/reader.h"
#include "util/json_writer.h"

static void append_document(Value *document, void *context)
{
    g_autofree char *json = value_to_json(document);
    g_string_append(context, g_strdelimit(json, "\"", '\''));
}

/* The documents, then the warnings and the errors. From memory and from a file must agree. */
static char *outcome_of(const char *text, size_t length)
{
    char *outcomes[2];
    for (int from_file = 0; from_file < 2; from_file++) {
        g_autoptr(Problems) problems = problems_new(PROBLEMS_NORMAL);
        GString *out = g_string_new(NULL);
        FILE *file = fmemopen((void *)text, length, "r");
        if (from_file)
            read_file_documents("in", file, problems, append_document, out);
        else
            read_documents("in", text, length, problems, append_document, out);
        fclose(file);
        g_autofree char *warnings = problems_take_warnings(problems);
        g_autofree char *errors = problems_take_errors(problems);
        g_string_append_printf(out, "%s%s", warnings ? warnings : "", errors ? errors : "");
        outcomes[from_file] = g_string_free(out, FALSE);
    }
    assert_true(strcmp(outcomes[0], outcomes[1]) == 0);
    g_free(outcomes[1]);
    return outcomes[0];
}

static const struct Reading {
    const char *name, *text, *documents, *message;
} readings[] = {
    {"booleans of YAML 1.1", "a: [y, No, ON, off, yEs, 'true']",
     "{'a':[true,false,true,false,'yEs','true']}", NULL},
    {"integers", "a: [010, 0o17, 0x1F, 0b11, 1_000, +7, -0, 09, 18446744073709551615]",
     "{'a':[8,15,31,3,1000,7,0,9,18446744073709551615]}", NULL},
    {"floats", "a: [2.0, .5_0, 1e3, 1.10, 1234e56]", "{'a':[2,0.5,1000,1.1,1.234e+59]}", NULL},
    {"what only looks like a number", "a: [1.2.3, 2024-03-01, 1:30, 500m, 0x, 1e999, -, 1e]",
     "{'a':['1.2.3','2024-03-01','1:30','500m','0x','1e999','-','1e']}", NULL},
    {"nulls", "a: [~, null, NULL, nUll]\nb:", "{'a':[null,null,null,'nUll'],'b':null}", NULL},
    {"tags", "a: [!!str 1, !!int '2', !!float 3, !!binary aGk=, !x 4]", "{'a':['1',2,3,'hi','4']}",
     NULL},
    {"a wrong tag", "a: !!int 1.0", "", "in:1:4: \"1.0\" is not of the type"},
    {"infinity", "a: .inf", "", "not a finite number"},
    {"keys become strings", "010: a\non: b", "{'8':'a','true':'b'}", NULL},
    {"a template's braces", "a: {{ b }}", "", "in:1:5: a key must be"},
    {"an anchor may be redefined", "a: [&x 1, *x, &x [2], *x]", "{'a':[1,1,[2],[2]]}", NULL},
    {"aliases inside anchors", "a: &a [1]\nb: &b [*a, &c 2]\nc: [*b, *c]",
     "{'a':[1],'b':[[1],2],'c':[[[1],2],2]}", NULL},
    {"also inside itself", "a: &x [&x 1]\nb: *x", "{'a':[1],'b':1}", NULL},
    {"a cycle", "a: &a [*a]", "", "in:1:8: unknown anchor \"a\""},
    {"a merge overrides earlier keys only", "a: 1\n<<: {a: 2, b: 2}\nb: 3", "{'a':2,'b':3}", NULL},
    {"the first of several merges wins", "<<: [{a: 1}, {a: 2, b: 2}]", "{'a':1,'b':2}", NULL},
    {"a merge of a scalar", "<<: 1", "", "takes a mapping"},
    {"the last of two keys wins", "a: {b: 1}\nc: 2\na: {d: 3}", "{'a':{'d':3},'c':2}",
     "in:3:1: warning: duplicate key \"a\""},
    {"empty documents", "---\n# no\n--- # none\nnull\n---\na: 1\n...\n---", "{'a':1}", NULL},
    {"text after a separator", "--- a: 1\n---\nb: 2", "{'b':2}", "in:1:5: only a comment"},
    {"reading goes on after a syntax error", "a: 1\n---\nb: [\n---\nc: 3", "{'a':1}{'c':3}",
     "in:4:1: "},
    {"nothing is dropped after a document's end", "a: 1\n...\nb: 2", "", "in:3:1: "},
    {"joined files with byte order marks", "\ufeffa: 1\r\n---\r\n\ufeffb: 2\n\ufeff---\nc: 3",
     "{'a':1}{'b':2}{'c':3}", NULL},
    {"Latin-1", "# Gr\xf6\xdf\na: Zo\xeb", "{'a':'Zo\ufffd'}", NULL},
    {"a cut character", "a: x\xe2\x82", "{'a':'x\ufffd\ufffd'}", NULL},
    {"half a surrogate pair", "\xff\xfe\x41\x4e\x01\xd8\x41\x4e", "", "in:1:4: cannot read"},
    {"a control character", "a: 1\nb: x\x1b", "", "in:2:5: the control character U+001B"},
    {"a tab", "a:\n\tb: 1", "", "not tabs"},
    {"a no-break space", "a:\u00a01\nb: 2\n", "", "has a no-break space"},
    {"a comment in JSON", "{\"a\": 1,\n // b\n \"c\": 2}", "",
     "in:2:2: invalid JSON: it has no comments"},
    {"an escaped apostrophe", "a: \"it\\'s\"", "", "write ' without the backslash"},
    {"a lone backslash", "a: \"\\d+\"", "", "write a backslash twice"},
    {"JSON keeps its numbers", "{\"a\": [1E9, -0.50, 12345678901234567890123]}",
     "{'a':[1E9,-0.50,12345678901234567890123]}", NULL},
    {"JSON escapes", "{\"a\": \"\\/\\ud83d\\ude00\\ud83dx\\u00e9\"}",
     "{'a':'/\U0001F600\ufffdx\u00e9'}", NULL},
    {"NUL in a string", "{\"a\": \"x\\u0000y\"}", "{'a':'x\ufffdy'}", "warning: a NUL"},
    {"joined JSON, then YAML", "{\"a\":1}{\"b\":2}\n---\nc: 3", "{'a':1}{'b':2}{'c':3}", NULL},
    {"JSON with a slip is YAML", "{\"a\": [1,], b: 010} # end", "{'a':[1],'b':8}", NULL},
    {"JSON cut short", "{\"a\":\n [1", "",
     "in:2:4: invalid JSON: expected ',' or ']', but the input ends"},
    {"text after JSON", "{\"a\":1}\ndone", "{'a':1}", "in:2:1: expected an object"},
    {"a bare list", "[{\"a\":1}]", "", "found a list"},
    {"a List in a List", "kind: List\nitems: [{a: 1}, {kind: List, items: [{b: 2}]}]",
     "{'a':1}{'b':2}", NULL},
    {"a typed list with its kind last", "items: [{a: 1}, {kind: B}]\nkind: PodList\napiVersion: v1",
     "{'a':1,'apiVersion':'v1','kind':'Pod'}{'kind':'B'}", NULL},
    {"items from an alias", "kind: List\nx: &x [{a: 1}]\nitems: *x", "{'a':1}", NULL},
    {"an object that has items", "items: [{kind: Pod, metadata: {}}]\nkind: Box",
     "{'items':[{'kind':'Pod','metadata':{}}],'kind':'Box'}", NULL},
    {"a kind that only ends in List", "kind: AllowList", "{'kind':'AllowList'}", NULL},
    {"items that are no list", "kind: List\nitems: {}", "", "in:2:1: items: must be a list"},
};

static void read_row(void **state)
{
    const struct Reading *row = *state;
    g_autofree char *outcome = outcome_of(row->text, strlen(row->text));
    char *message = strstr(outcome, "in:");
    if (row->message) {
        assert_contains(message, row->message);
        *message = '\0';
    }
    assert_string_equal(outcome, row->documents);
}

/* Texts too long to write out: a head, a piece many times, and a tail. So is what they give. */
typedef struct {
    const char *head, *piece, *tail;
} Repeated;

#define MANY 40000
#define ITEM "{'kind':'A','metadata':{'n':-1.5e3,'s':'\\n\u00e9\U0001F600','t':true}}"

static const struct LongReading {
    const char *name;
    size_t count;
    Repeated text, documents;
    const char *message;
} long_readings[] = {
    {"every JSON token across the window's end",
     MANY,
     {"{'items':[", ITEM ",\n", "{'z':1}],'kind':'List'}"},
     {"", ITEM, "{'z':1}"},
     NULL},
    {"separators across the window's end",
     MANY,
     {"", "a: 123\n---\n", ""},
     {"", "{'a':123}", ""},
     NULL},
    {"an alias to an item that is long gone",
     MANY,
     {"kind: List\napiVersion: v1\nitems:\n- &x {kind: Abcdefghijklm}\n", "- *x\n", ""},
     {"{'kind':'Abcdefghijklm'}", "{'kind':'Abcdefghijklm'}", ""},
     NULL},
    {"items wait for the kind of their list",
     MANY,
     {"items:\n", "- a: [b, {}, '']\n", "kind: PodList"},
     {"", "{'a':['b',{},''],'kind':'Pod'}", ""},
     NULL},
    {"long items of what is no list",
     MANY,
     {"items:\n", "- abcdefghijklmnop\n", "- z\nkind: Box"},
     {"{'items':[", "'abcdefghijklmnop',", "'z'],'kind':'Box'}"},
     NULL},
    {"a long list cut short", MANY, {"items:\n", "- " ITEM "\n", ""}, {0}, "cut short"},
    {"two long lists with no separator",
     MANY,
     {"items:\n", "- " ITEM "\n", "items: [{}]"},
     {0},
     "duplicate key \"items\""},
    {"a slip late in a long JSON list",
     MANY,
     {"{'kind':'List','items':[", ITEM ",", "]}"},
     {0},
     "invalid JSON: expected a value"},
    {"deep YAML", 200000, {"a: ", "[", ""}, {0}, "limit of 256"},
    {"deep JSON",
     256,
     {"{'a':", "[", ""},
     {0},
     "in:1:261: nesting is deeper than the limit of 256"},
    {"a huge YAML scalar", 1100000, {"a: ", "0123456789abcdef", ""}, {0}, "limit of 16 MiB"},
    {"a huge JSON string", 1100000, {"{'a':'", "0123456789abcdef", "'}"}, {0}, "limit of 16 MiB"},
    {"aliases that double",
     22,
     {"a:\n- &a 0123456789abcdefghijklmnopqrstuvwxyz\n", "- &a [*a, *a]\n", ""},
     {0},
     "limit of 16 MiB"},
};

static GString *write_out(Repeated text, size_t count)
{
    GString *out = g_string_new(text.head);
    while (count--)
        g_string_append(out, text.piece);
    return g_string_append(out, text.tail);
}

static void read_long_row(void **state)
{
    const struct LongReading *row = *state;
    g_autoptr(GString) text = write_out(row->text, row->count);
    g_autofree char *outcome = outcome_of(g_strdelimit(text->str, "'", '"'), text->len);
    if (row->message) {
        assert_contains(strstr(outcome, "in:"), row->message);
        return;
    }
    g_autoptr(GString) documents = write_out(row->documents, row->count);
    assert_true(strcmp(outcome, documents->str) == 0);
}

static void utf16_is_read_in_both_orders(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = write_out((Repeated){"\ufeffa: ", "x\U0001F600", "\r\n"}, MANY);
    g_autofree char *wanted = outcome_of(text->str, text->len);
    for (int big = 0; big < 2; big++) {
        gsize length;
        g_autofree char *wide =
            g_convert(text->str, -1, big ? "UTF-16BE" : "UTF-16LE", "UTF-8", NULL, &length, NULL);
        g_autofree char *outcome = outcome_of(wide, length);
        assert_true(strcmp(outcome, wanted) == 0);
    }
}

static void a_wide_map_finds_its_duplicate(G_GNUC_UNUSED void **state)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Problems) problems = problems_new(PROBLEMS_NORMAL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < MANY; i++)
        g_string_append_printf(text, "k%d: old\n", i);
    g_string_append(text, "k7: new\nk777: {a: new}");
    const Value *map = read_value(arena, "in", text->str, text->len, problems);
    assert_int_equal(map->length, MANY);
    assert_string_equal(value_text(value_get(map, "k7")), "new");
    const Value *inner = value_at(map, "k777.a");
    assert_ptr_equal(inner->parent->parent, map);
    assert_int_equal(inner->line, MANY + 2);
    assert_int_equal(inner->column, 11);
}

static const struct Patch {
    const char *name, *target, *patch, *result; /* a list is a JSON patch; no result, a refusal */
} patches[] = {
    {"a merge adds, changes and removes", "{a: 1, b: {c: 2, d: 3}}",
     "{b: {c: null, e: {f: null}}, a: [2]}", "{a: [2], b: {d: 3, e: {}}}"},
    {"a merge replaces a scalar by a map", "{a: 1}", "{a: {b: 2}, z: null}", "{a: {b: 2}}"},
    {"add to a list", "{a: [1, 3]}",
     "[{op: add, path: /a/1, value: 2}, {op: add, path: /a/-, value: 4}]", "{a: [1, 2, 3, 4]}"},
    {"replace the last item, then add", "[1, 2]",
     "[{op: replace, path: /1, value: 3}, {op: add, path: /-, value: 4}]", "[1, 3, 4]"},
    {"escapes in a path", "{a/b: 1, c~: 2}",
     "[{op: remove, path: /a~1b}, {op: test, path: /c~0, value: 2.0}]", "{c~: 2}"},
    {"move and copy", "{a: [1, 2]}",
     "[{op: move, from: /a/0, path: /b}, {op: copy, from: /a, path: /c}]",
     "{a: [2], b: 1, c: [2]}"},
    {"replace the whole", "{a: 1}", "[{op: replace, path: '', value: {b: 2}}]", "{b: 2}"},
    {"a failed test", "{a: 1}", "[{op: test, path: /a, value: 2}]", NULL},
    {"replace what is absent", "{a: [1]}", "[{op: replace, path: /a/1, value: 2}]", NULL},
    {"move into itself", "{a: {b: 1}}", "[{op: move, from: /a, path: /a/b}]", NULL},
    {"an unknown operation", "{}", "[{op: swap, path: /a}]", NULL},
};

static Value *parse(Arena *arena, const char *text)
{
    return text ? read_value(arena, "in", text, strlen(text), NULL) : NULL;
}

static void apply_patch(void **state)
{
    const struct Patch *row = *state;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Value *target = parse(arena, row->target), *patch = parse(arena, row->patch);
    const Value *result = patch->type == VALUE_LIST ? patch_json(arena, target, patch, &error)
                                                    : patch_merge(arena, target, patch);
    assert_true(value_equal(result, parse(arena, row->result)));
    assert_int_equal(error == NULL, row->result != NULL);
}

static void copies_of_copies_meet_the_limit(G_GNUC_UNUSED void **state)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) target = write_out((Repeated){"[", "x", "]"}, MANY);
    g_autoptr(GString) patch =
        write_out((Repeated){"", "- {op: copy, from: '', path: /-}\n", ""}, 60);
    assert_null(patch_json(arena, parse(arena, target->str), parse(arena, patch->str), &error));
    assert_contains(error->message, "16 MiB");
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, readings, read_row);
    ADD_ROWS(tests, long_readings, read_long_row);
    ADD_TEST(tests, utf16_is_read_in_both_orders);
    ADD_TEST(tests, a_wide_map_finds_its_duplicate);
    ADD_ROWS(tests, patches, apply_patch);
    ADD_TEST(tests, copies_of_copies_meet_the_limit);
    return tests_run(tests);
}
