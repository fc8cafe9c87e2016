/* From documents to objects and shapes. */
#include "document/reader.h"
#include "manifest/decoder_tests.h"

Bench *bench_new(void)
{
    Bench *bench = g_new0(Bench, 1);
    bench->arena = arena_new();
    bench->decoder.pool = pool_new();
    bench->decoder.problems = problems_new(PROBLEMS_NORMAL);
    bench->decoder.file = "in.yaml";
    return bench;
}

void bench_free(Bench *bench)
{
    decoder_clear(&bench->decoder);
    problems_free(bench->decoder.problems);
    pool_free(bench->decoder.pool);
    arena_free(bench->arena);
    g_free(bench);
}

Value *bench_read(Bench *bench, const char *yaml)
{
    Value *value = read_value(bench->arena, "in.yaml", yaml, strlen(yaml), bench->decoder.problems);
    if (!value)
        fail_msg("%s", problems_take_errors(bench->decoder.problems));
    return value;
}

const Object *bench_decode(Bench *bench, Value *document)
{
    const Object *object = decode_object(&bench->decoder, document);
    if (!object)
        fail_msg("%s", problems_take_errors(bench->decoder.problems));
    return object;
}

const Object *bench_object(Bench *bench, const char *yaml)
{
    return bench_decode(bench, bench_read(bench, yaml));
}

int main(void)
{
    GArray *tests = tests_new();
    add_quantity_tests(tests);
    add_validation_tests(tests);
    add_admission_tests(tests);
    add_object_tests(tests);
    return tests_run(tests);
}
