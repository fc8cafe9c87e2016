#include "explain/misfit.h"

#include "explain/capacity.h"
#include "propagation/trial.h"
#include "util/numbers.h"

typedef struct {
    const Asker *asker;
    Cluster *cluster;
    Components pods;
    Detail detail;
    Arena *arena;
} Inquiry;

/* Leaves the misfit as it is if the set has room as the member stands. */
static bool lacks_room(const Inquiry *inquiry, unsigned set, Misfit *misfit)
{
    const Asker *asker = inquiry->asker;
    int32_t needed = inquiry->pods.at[set].count;
    int32_t room = needed > 0 ? room_for_pods(asker, inquiry->cluster, set, needed) : 0;
    if (room >= needed)
        return false;
    *misfit =
        (Misfit){set, asker->binding->set_count > 1 ? binding_set_name(asker->binding, set) : NULL,
                 needed, room, .fits_alone = false};
    if (inquiry->detail == WITH_NODES)
        misfit->ends = capacity_ends(asker, inquiry->cluster, set, room, inquiry->arena);
    return true;
}

static void reserve_set(const Inquiry *inquiry, unsigned only, GPtrArray *room)
{
    Component storage[MOST_POD_SETS];
    FOR_EACH_SET (set, inquiry->asker->binding)
        storage[set] =
            (Component){inquiry->pods.at[set].shape, set == only ? inquiry->pods.at[set].count : 0};
    trial_reserve(inquiry->asker->engine, inquiry->cluster,
                  (Components){storage, inquiry->pods.count}, room);
}

static Misfit misfit_together(const Inquiry *inquiry)
{
    Misfit misfit = {0};
    g_autoptr(GPtrArray) room = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH_SET (set, inquiry->asker->binding) {
        if (lacks_room(inquiry, set, &misfit))
            break;
        reserve_set(inquiry, set, room);
    }
    FOR_EACH_IN (Pod, pod, room)
        cluster_unbind(inquiry->cluster, pod);
    misfit.fits_alone = true;
    return misfit;
}

Misfit misfit_of(const Asker *asker, Cluster *cluster, Components pods, Detail detail, Arena *arena)
{
    const Inquiry inquiry = {asker, cluster, pods, detail, arena};
    Misfit misfit = {0};
    FOR_EACH_SET (set, asker->binding)
        if (lacks_room(&inquiry, set, &misfit))
            return misfit;
    return components_with_pods(pods) > 1 ? misfit_together(&inquiry) : misfit;
}

Misfit misfit_of_next_copy(const Asker *asker, Cluster *cluster, int32_t copies, Detail detail,
                           Arena *arena)
{
    Component one[MOST_POD_SETS], all[MOST_POD_SETS];
    Components copy = components_of_copy(asker, cluster, one);
    FOR_EACH_SET (set, asker->binding)
        all[set] = (Component){one[set].shape,
                               (int32_t)lesser(one[set].count * ((int64_t)copies + 1), INT32_MAX)};
    Misfit misfit = misfit_of(asker, cluster, (Components){all, copy.count}, detail, arena);
    if (misfit.needed > 0) {
        int32_t own = one[misfit.set].count;
        misfit.room = MAX(misfit.room - (misfit.needed - own), 0);
        misfit.needed = own;
    }
    return misfit;
}

const char *misfit_text(const Misfit *misfit, Arena *arena)
{
    if (misfit->needed == 0)
        return "room for each pod set alone, but not for all together";
    const char *pods = arena_printf(arena, "%d of %d pod%s", misfit->room, misfit->needed,
                                    misfit->needed == 1 ? "" : "s");
    if (!misfit->name)
        return arena_printf(arena, "room for %s", pods);
    return arena_printf(arena,
                        misfit->fits_alone
                            ? "room for each pod set alone, but together for %s of set %s"
                            : "room for %s of set %s",
                        pods, misfit->name);
}

void misfit_append(GString *text, const Cluster *cluster, const Misfit *misfit)
{
    g_autoptr(Arena) arena = arena_new();
    g_string_append_printf(text, "cluster %s has %s", cluster->name, misfit_text(misfit, arena));
    FOR_EACH (refusal, misfit->ends)
        g_string_append_printf(text, "%s %zu %s", refusal == misfit->ends.at ? ":" : ",",
                               refusal->nodes, refusal->reason);
}
