/* pod_lookup.h - finding the pod that a user has named. It also has engine_find_pod(). */
#ifndef BERTH_MEMBER_POD_LOOKUP_H
#define BERTH_MEMBER_POD_LOOKUP_H
#include "state/lookup.h"

Pod *lookup_pod_of(const Entry *entry); /* one that was made from this Pod object, or NULL */
#endif
