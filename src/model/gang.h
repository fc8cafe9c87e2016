/* gang.h - pods that work only together. */
#ifndef BERTH_MODEL_GANG_H
#define BERTH_MODEL_GANG_H
#include "util/pool.h"

BEGIN_SHARED
typedef struct {
    int64_t min_available; /* of its pods that must be ready for it to work; 0: all */
} GangPolicy;
END_SHARED
#endif
