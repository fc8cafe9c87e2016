/* desk.h - a decoder with all that it needs, for tests of loading and for fuzz targets. */
#ifndef BERTH_TESTS_MANIFEST_DESK_H
#define BERTH_TESTS_MANIFEST_DESK_H
#include "document/reader.h"
#include "manifest/decoder.h"
#include "manifest/scenario/input.h"

#include <string.h>

typedef struct {
    Decoder decoder;
    Arena *arena;
} Desk;

static inline Desk desk_new(ProblemsMode mode)
{
    return (Desk){{.pool = pool_new(), .problems = problems_new(mode)}, arena_new()};
}

static inline void desk_clear(Desk *desk)
{
    decoder_clear(&desk->decoder);
    problems_free(desk->decoder.problems);
    pool_free(desk->decoder.pool);
    arena_free(desk->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Desk, desk_clear)

static inline Value *desk_parse(Desk *desk, const char *text)
{
    return read_value(desk->arena, "in", text, strlen(text), desk->decoder.problems);
}
#endif
