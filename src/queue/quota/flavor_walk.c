/* flavor_walk.c - what a job tries when its first assignment will not do: fewer pods, the rest of
 * its walk through the flavors and, for want of room, other flavors.
 *
 * When Kueue cannot start a head whose sets stopped short of their last flavors, its next cycle
 * begins each behind where it stopped. All those steps are worked out here at once, against the
 * present state. So a walk keeps nothing from cycle to cycle, and one that leads nowhere costs a
 * single cycle. */
#include "queue/quota/assignment.h"

#include <string.h>

/* Sets whose walks differ in length may take very long to reach their ends together. */
#define MAX_STEPS 256

/* Follows PodSetReducer.Search. A count may work where a lower one does not, so the order of the
 * probes matters. */
static void shrink(AssignmentTerms terms, FlavorAssignment *assignment)
{
    int32_t full = (int32_t)pods_of_set(terms.job->sets.at);
    terms.why = NULL;
    for (int32_t low = 0, high = full - terms.job->min_count + 1; low < high;) {
        int32_t fewer = low + (high - low) / 2;
        terms.count = full - fewer;
        FlavorAssignment smaller = fewer > 0 ? assign_once(&terms) : (FlavorAssignment){0};
        if (assignment_is_viable(&smaller)) {
            *assignment = smaller;
            high = fewer;
        } else {
            low = fewer + 1;
        }
    }
}

static bool is_same(const QuotaJob *job, const FlavorMask *a, const FlavorMask *b)
{
    return slot_count(job) == 0 || memcmp(a, b, slot_count(job) * sizeof *a) == 0;
}

/* Follows PendingFlavors. Where Kueue would go round for ever, the walk ends. */
static bool walk_resumes(const QuotaJob *job, const FlavorAssignment *last)
{
    FlavorMask any = 0;
    for (size_t slot = slot_count(job); slot-- > 0;)
        any |= last->walked[slot];
    for (const FlavorAssignment *step = last->previous; any && step; step = step->previous)
        if (is_same(job, step->walked, last->walked))
            return false;
    return any && last->step < MAX_STEPS;
}

/* The steps of a StrictFIFO head count even if they lead nowhere: they decide what it reserves. */
static bool is_futile(Quota *quota, const QuotaJob *job)
{
    const QuotaNode *queue = job->state->queue;
    return !quota->reference && !(queue->spec->strict && may_reserve_capacity(queue)) &&
           !lanes_may_be(quota, job->state->class, SOUGHT_VIABLE, NULL);
}

static FlavorAssignment walk(AssignmentTerms terms, bool may_shrink)
{
    const QuotaJob *job = terms.job;
    FlavorAssignment last = assign_once(&terms);
    if (assignment_is_viable(&last) || !(may_shrink || walk_resumes(job, &last)) ||
        is_futile(terms.quota, job))
        return last;
    terms.why = NULL;
    for (const FlavorAssignment *previous = NULL;; last = assign_once(&terms)) {
        if (may_shrink && !assignment_is_viable(&last))
            shrink(terms, &last);
        last.previous = previous;
        last.step = previous ? previous->step + 1 : 0;
        if (assignment_is_viable(&last) || !walk_resumes(job, &last))
            return last;
        previous = arena_copy(terms.arena, &last, sizeof last);
        terms.walked = last.walked;
    }
}

FlavorAssignment assign_flavors(Quota *quota, const QuotaJob *job, Arena *arena, GString *why)
{
    return walk((AssignmentTerms){quota, job, arena, .why = why}, job->min_count > 0);
}

/* Leaves out the present flavor of each of these slots that may have another. */
static bool pass_flavors(const Quota *quota, const QuotaJob *job, Alternatives *alternatives,
                         const FlavorMask *chosen, size_t first)
{
    bool has_others = false;
    for (size_t slot = first; slot < first + alternatives->width; slot++) {
        GroupRequest request = slot_request(job, slot);
        FlavorMask passed = alternatives->passed[slot] | chosen[slot];
        if (chosen[slot] && request.group->flavors.count > 1 &&
            (open_flavors(quota, &request) & ~passed)) {
            alternatives->passed[slot] = passed;
            has_others = true;
        }
    }
    return has_others;
}

/* Counts on as an odometer does, whose digits are `width` slots each: the slots before the digit
 * that moves keep their flavors, and those behind it start over. */
static bool advance(Quota *quota, const QuotaJob *job, Alternatives *alternatives,
                    FlavorAssignment *assignment)
{
    size_t slots = slot_count(job), width = alternatives->width;
    for (size_t end = slots; end > 0; end -= width) {
        size_t first = end - width;
        if (pass_flavors(quota, job, alternatives, assignment->chosen, first)) {
            FlavorMask *closed =
                arena_copy(quota->cycle_arena, alternatives->passed, slots * sizeof *closed);
            for (size_t slot = 0; slot < first; slot++)
                closed[slot] = ~assignment->chosen[slot];
            /* A job that has quota for all its pods waits for room for them all. */
            FlavorAssignment next =
                walk((AssignmentTerms){quota, job, quota->cycle_arena, .closed = closed},
                     alternatives->first.count > 0);
            if (assignment_is_viable(&next)) {
                *assignment = next;
                return true;
            }
        }
        memset(alternatives->passed + first, 0, width * sizeof(FlavorMask));
    }
    return false;
}

static bool is_new(const QuotaJob *job, const Alternatives *alternatives, const FlavorMask *chosen)
{
    for (size_t i = 0; i < alternatives->count; i++)
        if (is_same(job, alternatives->tried[i], chosen))
            return false;
    return true;
}

void alternatives_begin(Alternatives *alternatives, Quota *quota, const QuotaJob *job,
                        const FlavorAssignment *first)
{
    alternatives->first = *first;
    alternatives->passed = ARENA_NEW(quota->cycle_arena, FlavorMask, slot_count(job));
    alternatives->width = job->sets.count;
    alternatives->count = 0;
}

bool alternatives_next(Alternatives *alternatives, Quota *quota, const QuotaJob *job,
                       FlavorAssignment *assignment)
{
    alternatives->tried[alternatives->count++] = assignment->chosen;
    while (alternatives->count < MAX_ASSIGNMENTS) {
        if (advance(quota, job, alternatives, assignment)) {
            if (is_new(job, alternatives, assignment->chosen))
                return true;
        } else if (alternatives->width > 1) {
            alternatives->width = 1;
            *assignment = alternatives->first;
        } else {
            break;
        }
    }
    return false;
}
