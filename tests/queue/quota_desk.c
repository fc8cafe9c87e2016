#include "queue/quota_desk.h"

#include "document/reader.h"
#include "manifest/decoder.h"
#include "queue/quota/quota.h"
#include "testing.h"

enum { MOST_SETS = 8 };

typedef struct {
    QuotaJob quota;
    QuotaSets asked;
    Sym unfit[MOST_SETS];
    bool deferred, slow, cramped;
} Job;

struct Desk {
    Decoder decoder;
    Pool *pool;
    Quota *quota;
    const char *later;
    bool reference;
    GPtrArray *objects, *jobs;
    GPtrArray *exiting; /* Job: back in line after this cycle */
    uint64_t reservations;
    size_t offers;
    int64_t largest_pod; /* the most cpu for which there is room */
    GString *history;
};

static void add_object(Value *document, void *context)
{
    Desk *desk = context;
    const Object *object = decode_object(&desk->decoder, document);
    for (guint i = 0; object && i < desk->objects->len; i++) {
        const Object *old = desk->objects->pdata[i];
        if (old->kind == object->kind && old->name == object->name && old->ns == object->ns)
            g_ptr_array_remove_index(desk->objects, i);
    }
    if (!object)
        return;
    g_ptr_array_add(desk->objects, (void *)object);
    quota_set_object(desk->quota, object);
}

static void drop(Desk *desk, const char *kind, const char *name)
{
    for (guint i = desk->objects->len; i-- > 0;) {
        const Object *object = desk->objects->pdata[i];
        if (g_str_equal(object->kind_name, kind) && g_str_equal(object->name, name))
            quota_drop_object(desk->quota, g_ptr_array_remove_index(desk->objects, i));
    }
}

void desk_apply(Desk *desk, const char *manifests)
{
    if (manifests)
        read_documents("quota.yaml", manifests, strlen(manifests), desk->decoder.problems,
                       add_object, desk);
}

Desk *desk_new(const char *manifests, const char *later, bool reference)
{
    Desk *desk = g_new(Desk, 1);
    Pool *pool = pool_new();
    *desk = (Desk){.decoder = {.pool = pool,
                               .problems = problems_new(PROBLEMS_NORMAL),
                               .file = pool_sym(pool, "quota.yaml")},
                   .pool = pool,
                   .quota = quota_new(pool, reference),
                   .later = later,
                   .largest_pod = INT64_MAX,
                   .history = g_string_new(NULL),
                   .reference = reference,
                   .objects = g_ptr_array_new(),
                   .jobs = g_ptr_array_new_with_free_func(g_free),
                   .exiting = g_ptr_array_new()};
    desk_apply(desk, manifests);
    return desk;
}

void desk_free(Desk *desk)
{
    quota_free(desk->quota);
    g_ptr_array_unref(desk->objects);
    g_ptr_array_unref(desk->jobs);
    g_ptr_array_unref(desk->exiting);
    g_string_free(desk->history, TRUE);
    decoder_clear(&desk->decoder);
    problems_free(desk->decoder.problems);
    pool_free(desk->pool);
    g_free(desk);
}

const char *desk_problems(Desk *desk)
{
    g_autofree char *errors = problems_take_errors(desk->decoder.problems);
    g_autofree char *warnings = problems_take_warnings(desk->decoder.problems);
    return pool_sym_printf(desk->pool, "%s%s", errors ? errors : "", warnings ? warnings : "");
}

static void requeue(Desk *desk, Job *job)
{
    quota_remove(desk->quota, &job->quota);
    job->quota.sets = job->asked;
    quota_enqueue(desk->quota, &job->quota);
}

static void claim(Desk *desk, Job *job, const QuotaOffer *offer)
{
    for (size_t i = 0; i < offer->victim_count; i++) {
        Job *victim = (Job *)offer->victims[i];
        if (victim->deferred) {
            requeue(desk, victim);
            continue;
        }
        quota_claim(desk->quota, &victim->quota, &job->quota);
        if (job->deferred || victim->quota.evicted)
            continue;
        quota_mark_evicted(desk->quota, &victim->quota);
        if (!victim->slow)
            g_ptr_array_add(desk->exiting, victim);
    }
}

static bool has_room(const Desk *desk, const Job *job, const QuotaOffer *offer)
{
    for (size_t set = 0; set < job->asked.count; set++) {
        Amounts request = job->asked.at[set].request;
        int64_t pod = amounts_get(request, SYM_CPU) / MAX(1, amounts_get(request, SYM_PODS));
        Labels flavors = flavors_of_set(offer->flavors, set);
        if ((offer->victim_count == 0 && pod > desk->largest_pod) ||
            flavors_include((SetFlavors){&flavors, 1}, job->unfit[set]))
            return false;
    }
    return true;
}

static QuotaSets with_count(Pool *pool, QuotaSet set, int32_t count)
{
    g_autofree Amount *amounts = g_memdup2(set.request.at, set.request.count * sizeof(Amount));
    for (size_t i = 0; i < set.request.count; i++)
        amounts[i].value = amounts[i].value * count / amounts_get(set.request, SYM_PODS);
    set.request = amounts_share(pool, amounts, set.request.count);
    return (QuotaSets)LIST_SHARE(pool, &set, 1);
}

static OfferAnswer take_offer(QuotaJob *offered, const QuotaOffer *offer, void *context)
{
    Desk *desk = context;
    desk->offers++;
    if (((Job *)offered)->cramped)
        return OFFER_DECLINED;
    if (!has_room(desk, (Job *)offered, offer))
        return OFFER_LACKS_ROOM;
    g_string_append_printf(desk->history, "%s ", offered->name);
    if (offer->count > 0)
        offered->sets = with_count(desk->pool, offered->sets.at[0], offer->count);
    quota_reserve(desk->quota, offered, offer->cluster_queue, offer->flavors, ++desk->reservations);
    claim(desk, (Job *)offered, offer);
    return OFFER_TAKEN;
}

static bool lacks_room(const RoomNeed *need, void *context)
{
    return amounts_get(need->pod, SYM_CPU) > ((const Desk *)context)->largest_pod;
}

static void settle(Desk *desk)
{
    for (;;) {
        while (desk->exiting->len > 0)
            requeue(desk, g_ptr_array_steal_index(desk->exiting, 0));
        if (!quota_next(desk->quota))
            break;
        quota_cycle(
            desk->quota,
            (QuotaHandlers){.offer = take_offer, .context = desk, .lacks_room = lacks_room});
    }
    quota_rest(desk->quota);
}

static QuotaSet read_set(Pool *pool, const char *text, size_t index)
{
    g_auto(GStrv) parts = g_strsplit_set(text, ",=", -1);
    size_t count = 0, zero_count = 0;
    Amount *amounts = ARENA_NEW(pool_arena(pool), Amount, g_strv_length(parts));
    Sym *zeros = ARENA_NEW(pool_arena(pool), Sym, g_strv_length(parts));
    for (char **part = parts; part[0] && part[1]; part += 2) {
        Sym resource = pool_sym(pool, part[0]);
        int64_t value = g_ascii_strtoll(part[1], NULL, 10);
        if (value == 0)
            zeros[zero_count++] = resource;
        else
            amounts[count++] =
                (Amount){resource, amount_times(value, resource == SYM_CPU ? 1000 : 1)};
    }
    return (QuotaSet){.name = pool_sym_printf(pool, "s%zu", index),
                      .request = amounts_share(pool, amounts, count),
                      .zero_requests = LIST_SHARE(pool, zeros, zero_count)};
}

static void read_word_of_job(const Desk *desk, const char *word, Job *job)
{
    job->deferred |= g_str_equal(word, "deferred");
    job->slow |= g_str_equal(word, "slow");
    job->cramped |= g_str_equal(word, "cramped");
    if (g_str_has_prefix(word, "min="))
        job->quota.min_count = (int32_t)g_ascii_strtoll(word + 4, NULL, 10);
    if (g_str_equal(word, "part")) {
        const QuotaJob *before = desk->jobs->pdata[desk->jobs->len - 1];
        job->quota.owner = before->owner;
        job->quota.created = before->created;
        job->quota.order = before->order;
        job->quota.part = before->part + 1;
    }
}

static void read_word_of_set(Pool *pool, const char *word, NodeRules *rules, Labels *required,
                             Sym *unfit)
{
    static const Toleration of_all = {.effects = EFFECTS_ALL, .seconds = NEVER};
    if (g_str_equal(word, "tolerant"))
        rules->tolerations = (Tolerations){&of_all, 1};
    if (g_str_has_prefix(word, "on="))
        rules->node_selector =
            labels_with(pool, (Labels){0}, pool_sym(pool, "type"), pool_sym(pool, word + 3));
    if (g_str_has_prefix(word, "only="))
        *required = labels_with(pool, (Labels){0}, SYM_CPU, pool_sym(pool, word + 5));
    if (g_str_has_prefix(word, "unfit="))
        *unfit = pool_sym(pool, word + 6);
}

static void read_sets(const Desk *desk, char **word, Job *job)
{
    Pool *pool = desk->pool;
    QuotaSet sets[MOST_SETS];
    Labels required[MOST_SETS] = {0};
    size_t count = 0;
    for (; *word; word += *word != NULL, count++) {
        NodeRules rules = {0};
        sets[count] = read_set(pool, *word, count);
        while (*++word && !g_str_equal(*word, "+")) {
            read_word_of_job(desk, *word, job);
            read_word_of_set(pool, *word, &rules, &required[count], &job->unfit[count]);
        }
        sets[count].rules = POOL_SHARE(pool, &rules);
    }
    job->quota.sets = job->asked = (QuotaSets)LIST_SHARE(pool, sets, count);
    job->quota.required = flavors_share(pool, required, count);
}

static void submit(Desk *desk, char **words)
{
    Pool *pool = desk->pool;
    Job *job = g_new0(Job, 1);
    job->quota = (QuotaJob){.owner = job,
                            .name = pool_sym(pool, words[0]),
                            .ns = SYM_DEFAULT,
                            .local_queue = pool_sym(pool, words[1]),
                            .priority = (int32_t)g_ascii_strtoll(words[2], NULL, 10),
                            .created = desk->jobs->len,
                            .order = desk->jobs->len,
                            .room_key = desk};
    read_sets(desk, words + 3, job);
    job->quota.room_set = MAX((int32_t)job->asked.count - 1, 0);
    job->quota.room_peers = ((uint64_t)1 << job->quota.room_set) - 1;
    job->quota.equivalence_key =
        job->cramped ? POOL_SHARE(pool, &job->cramped) : POOL_SHARE(pool, &job->unfit);
    g_ptr_array_add(desk->jobs, job);
    quota_enqueue(desk->quota, &job->quota);
}

static Job *job_named(const Desk *desk, const char *name)
{
    for (guint i = 0; i < desk->jobs->len; i++)
        if (g_str_equal(((Job *)desk->jobs->pdata[i])->quota.name, name))
            return desk->jobs->pdata[i];
    g_error("no job is named %s", name);
}

static void evict_for(Desk *desk, Job *job)
{
    QuotaOffer offer;
    if (!job->quota.holds || !job->deferred)
        return;
    if (!quota_replan(desk->quota, &job->quota, &offer)) {
        requeue(desk, job);
        return;
    }
    assert_true(quota_fits_without(desk->quota, &job->quota, offer.flavors, offer.victims,
                                   offer.victim_count));
    job->deferred = false;
    quota_unclaim(desk->quota, &job->quota);
    claim(desk, job, &offer);
}

static void make_room(Desk *desk, const char *cores)
{
    desk->largest_pod = cores ? 1000 * g_ascii_strtoll(cores, NULL, 10) : INT64_MAX;
    for (guint i = 0; i < desk->jobs->len; i++)
        ((Job *)desk->jobs->pdata[i])->cramped = false;
    quota_wake(desk->quota);
}

static void restore(Desk *desk, QuotaJob *job)
{
    QuotaJob saved = *job;
    job->state = NULL;
    job->claimed_by = NULL;
    job->evicted = false;
    if (saved.holds)
        quota_reserve(desk->quota, job, saved.cluster_queue, saved.flavors, saved.reserved_order);
    else if (saved.state)
        quota_enqueue(desk->quota, job);
    if (saved.evicted)
        quota_mark_evicted(desk->quota, job);
}

static void restart(Desk *desk)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < desk->jobs->len; i++) {
        QuotaJob *job = desk->jobs->pdata[i];
        g_ptr_array_add(claims, job->holds ? quota_claimed(job) : g_ptr_array_new());
    }
    quota_free(desk->quota);
    desk->quota = quota_new(desk->pool, desk->reference);
    for (guint i = desk->objects->len; i-- > 0;)
        quota_set_object(desk->quota, desk->objects->pdata[i]);
    for (guint i = 0; i < desk->jobs->len; i++)
        restore(desk, desk->jobs->pdata[i]);
    for (guint i = 0; i < claims->len; i++) {
        GPtrArray *victims = claims->pdata[i];
        for (guint j = 0; j < victims->len; j++)
            quota_claim(desk->quota, victims->pdata[j], desk->jobs->pdata[i]);
    }
    quota_rest(desk->quota);
}

static void obey(Desk *desk, char **words)
{
    if (g_str_equal(words[0], "finish"))
        quota_remove(desk->quota, &job_named(desk, words[1])->quota);
    else if (g_str_equal(words[0], "evict"))
        evict_for(desk, job_named(desk, words[1]));
    else if (g_str_equal(words[0], "exit"))
        requeue(desk, job_named(desk, words[1]));
    else if (g_str_equal(words[0], "room"))
        make_room(desk, words[1]);
    else if (g_str_equal(words[0], "configure"))
        desk_apply(desk, desk->later);
    else if (g_str_equal(words[0], "drop"))
        drop(desk, words[1], words[2]);
    else if (g_str_equal(words[0], "restart"))
        restart(desk);
    else
        submit(desk, words);
}

void desk_run(Desk *desk, const char *script)
{
    g_auto(GStrv) commands = g_strsplit(script, "; ", -1);
    for (char **command = commands; *command; command++) {
        g_auto(GStrv) together = g_strsplit(*command, " & ", -1);
        for (char **each = together; *each; each++) {
            g_auto(GStrv) words = g_strsplit(*each, " ", -1);
            obey(desk, words);
        }
        settle(desk);
    }
}

const char *desk_holders(Desk *desk)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < desk->jobs->len; i++) {
        const QuotaJob *job = desk->jobs->pdata[i];
        if (!job->holds)
            continue;
        g_string_append_printf(text, "%s%s", text->len ? " " : "", job->name);
        FOR_EACH (set, job->flavors) {
            g_string_append_c(text, '@');
            FOR_EACH (flavor, *set)
                g_string_append_printf(text, "%s%s", flavor == set->at ? "" : "+", flavor->value);
        }
        if (job->sets.at != ((const Job *)job)->asked.at)
            g_string_append_printf(text, "*%d", (int)amounts_get(job->sets.at->request, SYM_PODS));
        g_string_append(text, job->evicted ? "~" : "");
        g_autoptr(GPtrArray) victims = quota_claimed(job);
        for (guint j = 0; j < victims->len; j++)
            g_string_append_printf(text, ">%s", ((QuotaJob *)victims->pdata[j])->name);
    }
    return pool_sym(desk->pool, text->str);
}

const char *desk_why(Desk *desk)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < desk->jobs->len; i++) {
        const QuotaJob *job = desk->jobs->pdata[i];
        if (job->holds || !job->state)
            continue;
        QuotaOffer offer;
        const char *why = quota_explain(desk->quota, job, &offer, pool_arena(desk->pool));
        g_string_append_printf(text, "%s: %s\n", job->name, why ? why : "no room");
    }
    return pool_sym(desk->pool, text->str);
}

const char *desk_audit(Desk *desk)
{
    g_autoptr(GHashTable) overdrafts = quota_overdrafts(desk->quota);
    g_autoptr(GList) all = g_list_sort(g_hash_table_get_keys(overdrafts), (GCompareFunc)strcmp);
    return all ? pool_sym_printf(desk->pool, "%s: %zu", (const char *)all->data,
                                 GPOINTER_TO_SIZE(g_hash_table_lookup(overdrafts, all->data)))
               : "";
}

const char *desk_history(const Desk *desk)
{
    return desk->history->str;
}

size_t desk_offers(const Desk *desk)
{
    return desk->offers;
}
