/* messages.h - why a binding waits, in words. They are worked out when they are read. */
#ifndef BERTH_ENGINE_MESSAGES_H
#define BERTH_ENGINE_MESSAGES_H
#include "state/state.h"

/* Counting the nodes by reason means asking each of them, which is too slow for every event. */
typedef enum { WITHOUT_NODES, WITH_NODES } Detail;

const char *binding_message(Engine *engine, const Binding *binding, Detail detail, Arena *arena);

/* Why a pass, under the flavors that the binding has now, would fail; "" if it would not. */
const char *pass_message(Engine *engine, Binding *binding, Detail detail, Arena *arena);

const char *reservation_message(const Reservation *reservation, Arena *arena);

/* What a binding that waits for quota lacks, or NULL. If quota is there for it, it is lent the
 * flavors that it would be offered: end that with admission_set_flavors(). */
const char *quota_message(Engine *engine, Binding *binding, Arena *arena);
#endif
