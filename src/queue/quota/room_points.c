/* room_points.c - finds what a gang lacks room for.
 *
 * A class has one point for SOUGHT_ROOM, but a gang needs room for each of its sets, and for
 * several of them together. When it has been declined, it waits for one of those that is not there.
 */
#include "queue/quota/lanes.h"

static bool have_same_resources(Amounts a, Amounts b)
{
    size_t i = 0;
    while (i < MIN(a.count, b.count) && a.at[i].resource == b.at[i].resource)
        i++;
    return i == MAX(a.count, b.count);
}

/* Whether the room key, the flavors and the coordinates of the room set are this set's too. */
static bool is_like_room_set(const QuotaJob *job, size_t index)
{
    const QuotaSet *set = &job->sets.at[index], *model = &job->sets.at[job->room_set];
    return set == model ||
           ((job->room_peers >> index & 1) && set->rules == model->rules &&
            job->required.count == 0 && set->zero_requests.at == model->zero_requests.at &&
            have_same_resources(set->request, model->request));
}

FitPoint room_point_of(const QuotaSet *set)
{
    int64_t pods = pods_of_set(set);
    FitPoint point = {0};
    for (size_t i = 0; i < set->request.count; i++) {
        Amount asked = set->request.at[i];
        point.at[i] = asked.resource == SYM_PODS ? pods : asked.value / pods;
    }
    return point;
}

typedef struct {
    const FitPoint *sets;
    size_t count;
    size_t pods;         /* the coordinate that counts them */
    bool shares_flavors; /* all the sets get the same */
} Gang;

static bool has_larger_pods(const Gang *gang, const FitPoint *set, const FitPoint *point)
{
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        if (i != gang->pods && set->at[i] < point->at[i])
            return false;
    return true;
}

/* The most that the pods of both sets ask for, and the count of all pods that ask for so much. */
static FitPoint point_of_pair(const Gang *gang, const FitPoint *a, const FitPoint *b)
{
    if (!gang->shares_flavors)
        return *a;
    FitPoint point = {0};
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        point.at[i] = i == gang->pods ? 0 : MIN(a->at[i], b->at[i]);
    for (const FitPoint *set = gang->sets; set < gang->sets + gang->count; set++)
        if (has_larger_pods(gang, set, &point))
            point.at[gang->pods] += set->at[gang->pods];
    return point;
}

/* How many times its pods ask for what those of the first set do, over all resources. */
static double size_of_pods(const Gang *gang, const FitPoint *point)
{
    double size = 0;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        if (i != gang->pods && gang->sets->at[i] > 0)
            size += (double)point->at[i] / (double)gang->sets->at[i];
    return size;
}

static Gang gang_of(const EquivalenceClass *class, Arena *arena)
{
    const QuotaJob *job = class_first(class);
    const LaneLayout *layout = &class->lane->layout;
    FitPoint *sets = ARENA_NEW(arena, FitPoint, job->sets.count);
    Gang gang = {sets, .shares_flavors = true};
    for (size_t set = 0; set < job->sets.count; set++)
        if (is_like_room_set(job, set))
            sets[gang.count++] = room_point_of(&job->sets.at[set]);
    while (layout->room_resources[gang.pods] != SYM_PODS)
        gang.pods++;
    FOR_EACH (need, layout->needs[SOUGHT_ROOM])
        gang.shares_flavors &= need->choices.count == 1;
    return gang;
}

/* Room for large pods is the slowest to open, so the largest that lack it are chosen. */
bool room_point_lacking(const EquivalenceClass *class, const QuotaHandlers *handlers, Arena *arena,
                        FitPoint *lacking)
{
    Gang gang = gang_of(class, arena);
    LaneSearch search = {class->lane, handlers};
    FitTurn turn = fit_turn_of(&class->place.key);
    double largest = -1;
    for (size_t i = 0; i < gang.count; i++) {
        for (size_t j = i; j < MIN(i + 1 + gang.shares_flavors, gang.count); j++) {
            FitPoint point = point_of_pair(&gang, &gang.sets[i], &gang.sets[j]);
            double size = size_of_pods(&gang, &point);
            if (size > largest && !lane_filter(SOUGHT_ROOM)(&point, &turn, &search)) {
                largest = size;
                *lacking = point;
            }
        }
    }
    return largest >= 0;
}
