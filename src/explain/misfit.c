#include "explain/misfit.h"

#include "explain/capacity.h"
#include "explain/pod_messages.h"
#include "propagation/trial.h"
#include "util/numbers.h"

enum { MOST_MEMBERS_TOLD = 3 };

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
    for (size_t set = 0; set < inquiry->pods.count; set++)
        storage[set] =
            (Component){inquiry->pods.at[set].shape, set == only ? inquiry->pods.at[set].count : 0};
    trial_reserve(inquiry->asker->engine, inquiry->cluster,
                  (Components){storage, inquiry->pods.count}, room);
}

static Misfit misfit_together(const Inquiry *inquiry)
{
    Misfit misfit = {0};
    g_autoptr(GPtrArray) room = g_ptr_array_new_with_free_func(g_free);
    for (unsigned set = 0; set < inquiry->pods.count; set++) {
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
    for (unsigned set = 0; set < pods.count; set++)
        if (lacks_room(&inquiry, set, &misfit))
            return misfit;
    return components_with_pods(pods) > 1 ? misfit_together(&inquiry) : misfit;
}

Misfit misfit_of_copy(const Asker *asker, Cluster *cluster, Detail detail, Arena *arena)
{
    Component storage[MOST_POD_SETS];
    return misfit_of(asker, cluster, components_of_copy(asker, cluster, storage), detail, arena);
}

Misfit misfit_of_next(const Asker *asker, Cluster *cluster, Components lot, int32_t lots,
                      Arena *arena)
{
    Component all[MOST_POD_SETS];
    for (size_t set = 0; set < lot.count; set++)
        all[set] = (Component){lot.at[set].shape,
                               (int32_t)lesser(lot.at[set].count * ((int64_t)lots + 1), INT32_MAX)};
    Misfit misfit = misfit_of(asker, cluster, (Components){all, lot.count}, WITH_NODES, arena);
    if (misfit.needed > 0) {
        int32_t own = lot.at[misfit.set].count;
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

static void append_misfit(GString *text, const Cluster *cluster, const Misfit *misfit)
{
    g_autoptr(Arena) arena = arena_new();
    g_string_append_printf(text, "cluster %s has %s", cluster->name, misfit_text(misfit, arena));
    FOR_EACH (refusal, misfit->ends)
        g_string_append_printf(text, "%s %zu %s", refusal == misfit->ends.at ? ":" : ",",
                               refusal->nodes, refusal->reason);
}

const char *misfit_message(const Asker *asker, Assignment assignment, Detail detail, Arena *arena)
{
    Cluster *cluster = assignment.cluster;
    if (!cluster_is_up(cluster))
        return outage_message(asker->engine, asker->binding, cluster, arena);
    Component storage[MOST_POD_SETS];
    Misfit misfit =
        misfit_of(asker, cluster, components_needed(asker, &assignment, storage), detail, arena);
    g_autoptr(GString) text = g_string_new(NULL);
    append_misfit(text, cluster, &misfit);
    return arena_text(arena, text->str, text->len);
}

static bool is_full(const ClusterVerdict *verdict)
{
    return !verdict->plugin && verdict->available == 0 && cluster_is_up(verdict->cluster);
}

/* The nodes are asked for their reasons only if there is one member to ask. */
const char *misfits_message(const Asker *asker, ClusterExplanation pass, Arena *arena)
{
    size_t count = 0, told = 0;
    FOR_EACH (verdict, pass.clusters)
        count += is_full(verdict);
    g_autoptr(GString) text = g_string_new(pass.message);
    FOR_EACH (verdict, pass.clusters) {
        if (!is_full(verdict) || told == MOST_MEMBERS_TOLD)
            continue;
        Misfit misfit =
            misfit_of_copy(asker, verdict->cluster, count == 1 ? WITH_NODES : WITHOUT_NODES, arena);
        if (!misfit_is_found(&misfit))
            return pass.message; /* the estimator is at fault, as the explanation shows */
        g_string_append(text, told++ ? "; " : " It goes whole to one member, and ");
        append_misfit(text, verdict->cluster, &misfit);
    }
    if (told < count)
        g_string_append_printf(text, "; nor does it fit in %zu more", count - told);
    return arena_text(arena, text->str, text->len);
}
