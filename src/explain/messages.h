/* messages.h - why a binding waits, in words. They are worked out when they are read. */
#ifndef BERTH_EXPLAIN_MESSAGES_H
#define BERTH_EXPLAIN_MESSAGES_H
#include "propagation/room.h"

/* Counting the nodes by reason means asking each of them, which is too slow for every event. */
typedef enum { WITHOUT_NODES, WITH_NODES } Detail;

const char *binding_message(Engine *engine, const Binding *binding, Detail detail, Arena *arena);

/* Why a pass would fail; "" if it would not. */
const char *pass_message(const Asker *asker, Detail detail, Arena *arena);
const char *reservation_message(const Reservation *reservation, Arena *arena);

/* What a binding that waits for quota lacks, or NULL. If quota is there for it, the asker gets the
 * flavors that it would be offered. */
const char *quota_message(Asker *asker, Arena *arena);
#endif
