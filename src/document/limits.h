/* limits.h - how large a document, a fleet and an instant may be. */
#ifndef BERTH_DOCUMENT_LIMITS_H
#define BERTH_DOCUMENT_LIMITS_H
#include "document/text/limits.h"

enum { MOST_NODES = 5000000, MOST_PODS = 20000000 };
enum { MOST_ROUNDS = 100000 }; /* of one workload at one instant */

#define ROUNDS_LIMIT_MESSAGE "more than the limit of 100,000 times at one instant"
#define INSTANT_PODS_LIMIT_MESSAGE "over the limit of 20 million at one instant"
#endif
