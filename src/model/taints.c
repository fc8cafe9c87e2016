#include "model/taints.h"

const char *effect_name(Effect effect)
{
    if (effect == EFFECT_NO_SCHEDULE)
        return "NoSchedule";
    if (effect == EFFECT_PREFER_NO_SCHEDULE)
        return "PreferNoSchedule";
    return effect == EFFECT_NO_EXECUTE ? "NoExecute" : "";
}

const Toleration *tolerations_find(Tolerations tolerations, const Taint *taint)
{
    FOR_EACH (toleration, tolerations)
        if ((toleration->effects & taint->effect) &&
            (!toleration->key || toleration->key == taint->key) &&
            (!toleration->value || toleration->value == taint->value))
            return toleration;
    return NULL;
}

const Taint *taints_untolerated(Taints taints, Tolerations tolerations, Effect effects)
{
    FOR_EACH (taint, taints)
        if ((taint->effect & effects) && !tolerations_find(tolerations, taint))
            return taint;
    return NULL;
}

Time taints_tolerated_for(Taints taints, Tolerations tolerations)
{
    Time least = NEVER;
    FOR_EACH (taint, taints) {
        if (taint->effect != EFFECT_NO_EXECUTE)
            continue;
        const Toleration *toleration = tolerations_find(tolerations, taint);
        least = MIN(least, toleration ? toleration->seconds : 0);
    }
    return least;
}

bool taints_have_key(Taints taints, Sym key)
{
    FOR_EACH (taint, taints)
        if (taint->key == key)
            return true;
    return false;
}

bool taints_contain(Taints taints, const Taint *taint)
{
    FOR_EACH (each, taints)
        if (each->key == taint->key && each->value == taint->value && each->effect == taint->effect)
            return true;
    return false;
}

Taints taints_with(Pool *pool, Taints taints, Taint taint)
{
    if (taints_contain(taints, &taint))
        return taints;
    Taint *all = g_new(Taint, taints.count + 1);
    for (size_t i = 0; i < taints.count; i++)
        all[i] = taints.at[i];
    all[taints.count] = taint;
    Taints shared = LIST_SHARE(pool, all, taints.count + 1);
    g_free(all);
    return shared;
}
