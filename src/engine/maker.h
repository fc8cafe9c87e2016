/* maker.h - making an owner's pods in one member: whether it may, from what, and by which names. */
#ifndef BERTH_ENGINE_MAKER_H
#define BERTH_ENGINE_MAKER_H
#include "engine/shapes.h"

/* Start with the engine. What the pods are made from is worked out for the first. */
typedef struct {
    Engine *engine;
    Share *share;
    const Shape *shape; /* unless one is given, that of the member's template */
    bool is_outdated;
    bool ignores_back_off;
    bool is_prepared;
    bool suits_plain_members; /* all that it has worked out does */
    bool names_may_be_taken;  /* by Pod objects */
} Maker;

/* Among the shares of one binding. */
static inline void maker_turn_to(Maker *maker, Share *share)
{
    if (!maker->suits_plain_members || !shapes_are_plain_in(maker->engine, share->cluster))
        *maker = (Maker){.engine = maker->engine};
    maker->share = share;
}

bool maker_is_ready(Maker *maker); /* ask before each pod */
bool maker_name_is_taken(const Maker *maker, uint32_t ordinal);
void maker_make(Maker *maker, uint32_t ordinal, Node *tied_to);
void maker_make_next(Maker *maker, Node *tied_to);
#endif
