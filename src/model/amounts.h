/* amounts.h - how much of each resource: cpu in thousandths, all others in whole units. */
#ifndef BERTH_MODEL_AMOUNTS_H
#define BERTH_MODEL_AMOUNTS_H
#include "util/pool.h"

BEGIN_SHARED
typedef struct {
    Sym resource;
    int64_t value; /* 0 to INT64_MAX, where larger quantities stick */
} Amount;
typedef LIST(Amount) Amounts;     /* sorted by resource, bytewise */
typedef LIST(Amounts) SetAmounts; /* by pod set */
END_SHARED

static inline int64_t amounts_get(Amounts amounts, Sym resource)
{
    for (size_t i = 0; i < amounts.count; i++)
        if (amounts.at[i].resource == resource)
            return amounts.at[i].value;
    return 0;
}

static inline Amounts amounts_of_set(SetAmounts amounts, size_t set)
{
    return set < amounts.count ? amounts.at[set] : (Amounts){0};
}

static inline bool amounts_exceed(Amounts amounts, Amounts bound) /* in some resource */
{
    for (size_t i = 0; amounts.at != bound.at && i < amounts.count; i++)
        if (amounts.at[i].value > amounts_get(bound, amounts.at[i].resource))
            return true;
    return false;
}

/* Of amounts that are not negative; they stick at INT64_MAX. */
static inline int64_t amount_add(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static inline int64_t amount_times(int64_t amount, int64_t count)
{
    int64_t product;
    return __builtin_mul_overflow(amount, count, &product) ? INT64_MAX : product;
}

Amounts amounts_share(Pool *pool, Amount *amounts, size_t count); /* sorts them in place */
Amounts amounts_times(Pool *pool, Amounts amounts, int64_t count);
/* These go resource by resource, and leave out what comes to nothing or less. */
Amounts amounts_greater(Pool *pool, Amounts a, Amounts b);
Amounts amounts_lesser(Pool *pool, Amounts a, Amounts b);
Amounts amounts_plus(Pool *pool, Amounts a, Amounts b);
Amounts amounts_minus(Pool *pool, Amounts a, Amounts b);

typedef struct {
    char text[32];
} AmountText;

AmountText amount_text(Sym resource, int64_t value);     /* for people, rounded: "1.5", "3.2Gi" */
AmountText amount_quantity(Sym resource, int64_t value); /* exact, as Kubernetes writes: "1500m" */
#endif
