/* maker.h - making an owner's pods in one member: whether it may, from what, and by which names. */
#ifndef BERTH_ENGINE_MAKER_H
#define BERTH_ENGINE_MAKER_H
#include "engine/state.h"

/* Start with the engine and the share. The rest is worked out for the first pod. */
typedef struct {
    Engine *engine;
    Share *share;
    const Shape *shape; /* unless one is given, that of the member's template */
    bool is_outdated;
    bool is_prepared;
    bool names_may_be_taken; /* by Pod objects */
} Maker;

bool maker_is_ready(Maker *maker); /* ask before each pod */
bool maker_name_is_taken(const Maker *maker, uint32_t ordinal);
void maker_make(Maker *maker, uint32_t ordinal, Node *tied_to);
void maker_make_next(Maker *maker, Node *tied_to);
#endif
