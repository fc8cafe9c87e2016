#include "model/flavors.h"

SetFlavors flavors_share(Pool *pool, const Labels *by_set, size_t count)
{
    while (count > 0 && by_set[count - 1].count == 0)
        count--;
    return (SetFlavors)LIST_SHARE(pool, by_set, count);
}

bool flavors_include(SetFlavors flavors, Sym flavor)
{
    FOR_EACH (set, flavors)
        FOR_EACH (given, *set)
            if (given->value == flavor)
                return true;
    return false;
}
