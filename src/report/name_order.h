/* name_order.h - the fleet's bindings or pods by name, and then by cluster. They are sorted in runs
 * and merged as they are asked for, so that no one call is long. The engine must not change. */
#ifndef BERTH_REPORT_NAME_ORDER_H
#define BERTH_REPORT_NAME_ORDER_H
#include "engine/engine.h"

typedef struct NameOrder NameOrder;

NameOrder *name_order_of_bindings(const Engine *engine);
NameOrder *name_order_of_pods(const Engine *engine); /* reserved room is no pod */
void name_order_free(NameOrder *order);              /* accepts NULL */

bool name_order_sort_more(NameOrder *order);   /* false if all are sorted already */
const void *name_order_next(NameOrder *order); /* sorts those that are not; NULL at the end */
#endif
