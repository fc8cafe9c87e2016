/* binding_explanation.c - what each member can offer a binding, and what holds it back. */
#include "report/tables.h"

#include "report/listing.h"

#include <string.h>

enum { MOST_MEMBERS = 20, MOST_REASONS = 4 };

static int by_most_nodes(const void *a, const void *b)
{
    size_t first = ((const ReasonCount *)a)->nodes, second = ((const ReasonCount *)b)->nodes;
    return (first < second) - (first > second);
}

/* In kube-scheduler's manner: "3 Insufficient cpu, 1 node(s) were unschedulable". */
static char *reasons_text(const Page *page, ReasonCounts counts)
{
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(ReasonCount));
    g_array_append_vals(sorted, counts.at, counts.count);
    g_array_sort(sorted, by_most_nodes);
    GString *reasons = g_string_new(NULL);
    size_t shown = page_fold(page, counts.count, MOST_REASONS);
    for (size_t i = 0; i < shown; i++) {
        const ReasonCount *count = &g_array_index(sorted, ReasonCount, i);
        phrase_add(reasons, "%s %s", count_text(count->nodes).text, count->reason);
    }
    if (shown < counts.count)
        phrase_add(reasons, "and %zu more reasons", counts.count - shown);
    return g_string_free(reasons, FALSE);
}

/* A member without nodes has none to count. */
static void add_ends_cell(Table *table, const Page *page, const Cluster *cluster,
                          const Misfit *misfit, ReasonCounts ends)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *reasons = reasons_text(page, ends);
    if (misfit_is_found(misfit))
        table_cell(table, TONE_PLAIN, "%s%s%s", misfit_text(misfit, arena), *reasons ? ": " : "",
                   reasons);
    else if (cluster->node_count)
        table_cell(table, TONE_PLAIN, "%s", reasons);
    else
        table_cell(table, TONE_FAINT, "%s",
                   cluster->down            ? "it is down"
                   : cluster->spec->summary ? "its resourceSummary"
                                            : "it has no nodes");
}

static void add_count_cell(Table *table, Tone tone, int32_t count)
{
    if (count < 0)
        table_cell(table, TONE_FAINT, "-");
    else
        table_cell(table, count ? tone : TONE_PLAIN, "%s",
                   count == INT32_MAX ? "any" : count_text(count).text);
}

static void print_names(Page *page, const char *label, Texts names)
{
    g_autofree char *joined = join_texts(page, names);
    if (names.count)
        page_fact(page, label, TONE_PLAIN, "%s", joined);
}

static char *flavors_text(Labels flavors)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (flavor, flavors)
        phrase_add(text, "%s from %s", flavor->key, flavor->value);
    return g_string_free(text, FALSE);
}

static void print_set(Page *page, const char *label, const ShownSet *set)
{
    g_autoptr(GString) requests = g_string_new(NULL);
    FOR_EACH (amount, set->request)
        if (amount->resource != SYM_PODS)
            phrase_add(requests, "%s %s", amount_text(amount->resource, amount->value).text,
                       amount->resource);
    g_autofree char *flavors = flavors_text(set->by_group.count ? (Labels){0} : set->flavors);
    page_fact(page, label, TONE_PLAIN, "%s: %s of %s%s%s", set->name,
              count_of(set->count, "pod").text, requests->len ? requests->str : "no requests",
              *flavors ? "; " : "", flavors);
    FOR_EACH (some, set->by_group) {
        g_autofree char *theirs = flavors_text(some->flavors);
        page_fact(page, "", TONE_PLAIN, "  in %s: %s", count_of(some->groups, "group").text,
                  theirs);
    }
}

static void print_sets(Page *page, ShownSets sets)
{
    FOR_EACH (set, sets)
        print_set(page, set == sets.at ? "Pod sets" : "", set);
}

static void print_progress(Page *page, WorkDone progress)
{
    g_autoptr(GString) text = g_string_new(duration_text(progress.done).text);
    if (progress.total != NEVER)
        g_string_append_printf(text, " of %s", duration_text(progress.total).text);
    g_string_append(text, " done");
    if (progress.saved > 0)
        g_string_append_printf(text, ", and the last checkpoint is at %s",
                               duration_text(progress.saved).text);
    else if (progress.interval != NEVER)
        g_string_append_printf(text, ", and the first checkpoint will be at %s",
                               duration_text(progress.interval).text);
    page_fact(page, "Work", TONE_PLAIN, "%s", text->str);
}

static void print_request(Page *page, const BindingExplanation *explanation)
{
    page_fact(page, "Asks for", TONE_PLAIN, "%s at priority %d%s",
              count_of(explanation->replicas, "replica").text, explanation->priority,
              explanation->is_gang          ? ", as a gang"
              : explanation->is_indivisible ? ", all in one member"
                                            : "");
    if (explanation->is_indivisible)
        print_sets(page, explanation->sets);
    if (explanation->progress.is_told)
        print_progress(page, explanation->progress);
}

static void print_admission(Page *page, const BindingExplanation *explanation)
{
    print_names(page, "Gates", explanation->gates);
    if (explanation->quota && !strstr(explanation->message, explanation->quota))
        page_fact(page, "Quota", TONE_WAITING, "%s", explanation->quota);
    g_autofree char *flavors = flavors_text(flavors_of_set(explanation->flavors, 0));
    if (*flavors && !explanation->is_indivisible)
        page_fact(page, "Flavors", TONE_PLAIN, "%s", flavors);
    FOR_EACH (check, explanation->checks) {
        bool has_message = check->message && *check->message;
        page_fact(page, check == explanation->checks.at ? "Checks" : "", TONE_PLAIN,
                  "%s is %s%s%s%s", check->name, check_state_name(check->state),
                  check->defers ? " (it defers preemption)" : "", has_message ? ": " : "",
                  has_message ? check->message : "");
    }
    print_names(page, "Reserved", explanation->planned_nodes);
    print_names(page, "Victims", explanation->victims);
    g_autofree char *holding = join_texts(page, explanation->holding_checks);
    if (*holding && explanation->victims.count)
        page_fact(page, "", TONE_PLAIN, "kept running by %s", holding);
}

static void add_member_row(Table *table, const Page *page, const MemberExplanation *member,
                           bool with_exact)
{
    const ClusterVerdict *verdict = &member->verdict;
    table_cell(table, TONE_PLAIN, "%s", verdict->cluster->name);
    add_count_cell(table, TONE_GOOD, verdict->plugin ? -1 : verdict->assigned);
    add_count_cell(table, TONE_PLAIN, verdict->available);
    if (with_exact)
        add_count_cell(table, member->exact < verdict->available ? TONE_WAITING : TONE_PLAIN,
                       member->exact);
    if (verdict->plugin || !verdict->cluster->node_count)
        table_cell(table, TONE_FAINT, "-");
    else
        table_cell(table, TONE_PLAIN, "%s/%s", count_text(member->feasible_nodes).text,
                   count_text(verdict->cluster->node_count).text);
    if (verdict->plugin)
        table_cell(table, TONE_WAITING, "%s: %s", verdict->plugin, verdict->reason);
    else if (!verdict->selected)
        table_cell(table, TONE_FAINT, "not selected by the spread constraints");
    else
        add_ends_cell(table, page, verdict->cluster, &member->misfit,
                      member->ends.count ? member->ends : member->refusals);
}

static int by_assigned_then_available(const void *a, const void *b)
{
    const ClusterVerdict *first = &(*(MemberExplanation *const *)a)->verdict;
    const ClusterVerdict *second = &(*(MemberExplanation *const *)b)->verdict;
    if (first->assigned != second->assigned)
        return first->assigned > second->assigned ? -1 : 1;
    return (first->available < second->available) - (first->available > second->available);
}

static void print_members(Page *page, const BindingExplanation *explanation)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    FOR_EACH (member, explanation->members)
        g_ptr_array_add(members, (void *)member);
    size_t shown = page_fold(page, members->len, MOST_MEMBERS);
    if (shown < members->len)
        g_ptr_array_sort(members, by_assigned_then_available);

    bool with_exact = explanation->estimator != ESTIMATOR_EXACT;
    page_end_line(page);
    Table *table = table_new(page);
    table_column(table, "CLUSTER");
    table_number_column(table, "ASSIGNED");
    table_number_column(table, "ROOM FOR");
    if (with_exact)
        table_number_column(table, "BY EXACT");
    table_number_column(table, "FEASIBLE");
    table_column(table, "LIMITED BY");
    for (size_t i = 0; i < shown; i++)
        add_member_row(table, page, members->pdata[i], with_exact);
    if (shown < members->len)
        table_note(table, TONE_FAINT, "and %s more " UNFOLD_HINT,
                   count_text(members->len - shown).text);
    table_finish(table);
}

void page_binding_explanation(Page *page, const BindingExplanation *explanation)
{
    page_fact(page, "Binding", TONE_PLAIN, "%s, at %s", explanation->binding,
              duration_text(explanation->as_of).text);
    page_fact(page, "State", binding_state_tone(explanation->state), "%s",
              binding_state_name(explanation->state));
    if (*explanation->message)
        page_fact(page, "Why", TONE_PLAIN, "%s", explanation->message);
    print_request(page, explanation);
    if (explanation->policy)
        page_fact(page, "Policy", TONE_PLAIN, "%s, with the %s estimator", explanation->policy,
                  estimator_name(explanation->estimator));
    if (explanation->affinity_name)
        page_fact(page, "Group", TONE_PLAIN, "%s, of its clusterAffinities",
                  explanation->affinity_name);
    print_admission(page, explanation);
    if (explanation->at != explanation->as_of)
        page_fact(page, "Decided", TONE_PLAIN, "at %s, when the members stood as follows",
                  duration_text(explanation->at).text);
    if (explanation->members.count)
        print_members(page, explanation);
}

static void print_room(Page *page, Engine *engine, const Binding *binding, int64_t copies)
{
    if (!binding->is_indivisible) {
        page_fact(page, "Room for", TONE_PLAIN, "%s", count_of(copies, "more replica").text);
        return;
    }
    int32_t pods = capacity_pods_of_one(binding);
    if (capacity_is_in_groups(binding))
        page_fact(page, "Room for", TONE_PLAIN, "%s of %s", count_of(copies, "more group").text,
                  count_of(pods, "pod").text);
    else
        page_fact(page, "Room for", TONE_PLAIN, "%s more cop%s of its %s", count_text(copies).text,
                  copies == 1 ? "y" : "ies", count_of(pods, "pod").text);
    g_autoptr(Arena) arena = arena_new();
    print_sets(page, engine_shown_sets(engine, binding, arena));
}

void page_capacity(Page *page, Engine *engine, const Binding *binding, Capacities capacities)
{
    page_fact(page, "Binding", TONE_PLAIN, "%s, at %s", binding->name,
              duration_text(engine_now(engine)).text);
    print_room(page, engine, binding, capacity_total(binding, capacities));
    page_end_line(page);
    Table *table = table_new(page);
    table_column(table, "CLUSTER");
    table_number_column(table, capacity_is_in_groups(binding) ? "GROUPS"
                               : binding->is_indivisible      ? "COPIES"
                                                              : "MORE");
    table_column(table, "WHAT ENDS IT");
    FOR_EACH (capacity, capacities) {
        table_cell(table, TONE_PLAIN, "%s", capacity->cluster->name);
        add_count_cell(table, TONE_GOOD, capacity->excluded ? -1 : capacity->copies);
        if (capacity->excluded)
            table_cell(table, TONE_WAITING, "%s", capacity->excluded);
        else
            add_ends_cell(table, page, capacity->cluster, &capacity->misfit, capacity->ends);
    }
    table_finish(table);
}
