/* maker.h - making an owner's pods in one member: whether it may, from what, and by which names. */
#ifndef BERTH_ENGINE_MAKER_H
#define BERTH_ENGINE_MAKER_H
#include "templates/shapes.h"

/* Start with the engine. What the pods are made from is worked out for the first. */
typedef struct {
    Engine *engine;
    Work *work;
    const Shape *shape; /* unless one is given, that of the member's template */
    bool is_outdated;
    bool ignores_back_off;
    bool is_prepared;
    bool suits_plain_members; /* all that it has worked out does */
    bool names_may_be_taken;  /* by Pod objects */
} PodControl;

/* Among the works of one binding. */
static inline void pod_control_turn_to(PodControl *control, Work *work)
{
    if (!control->suits_plain_members || !shapes_are_plain_in(control->engine, work->cluster))
        *control = (PodControl){.engine = control->engine};
    control->work = work;
}

bool pod_control_may_create(PodControl *control); /* ask before each pod */
bool pod_control_name_is_taken(const PodControl *control, uint32_t ordinal);
void pod_control_create(PodControl *control, uint32_t ordinal, Node *tied_to);
void pod_control_create_next(PodControl *control, Node *tied_to);
#endif
