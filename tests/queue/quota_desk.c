#include "queue/quota_desk.h"

#include "document/reader.h"
#include "manifest/decoder.h"
#include "queue/quota/quota.h"
#include "testing.h"

typedef struct {
    QuotaJob quota;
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

static OfferAnswer take_offer(QuotaJob *offered, const QuotaOffer *offer, void *context)
{
    Desk *desk = context;
    desk->offers++;
    if (((Job *)offered)->cramped)
        return OFFER_DECLINED;
    int64_t pods = MAX(1, amounts_get(offered->request, SYM_PODS));
    if (offer->victim_count == 0 &&
        amounts_get(offered->request, SYM_CPU) / pods > desk->largest_pod)
        return OFFER_LACKS_ROOM;
    g_string_append_printf(desk->history, "%s ", offered->name);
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

static Amounts read_request(Pool *pool, const char *text)
{
    g_auto(GStrv) parts = g_strsplit_set(text, ",=", -1);
    size_t count = g_strv_length(parts) / 2;
    g_autofree Amount *amounts = g_new(Amount, count);
    for (size_t i = 0; i < count; i++) {
        Sym resource = pool_sym(pool, parts[2 * i]);
        int64_t value = g_ascii_strtoll(parts[2 * i + 1], NULL, 10);
        amounts[i] = (Amount){resource, amount_times(value, resource == SYM_CPU ? 1000 : 1)};
    }
    return amounts_share(pool, amounts, count);
}

static void read_word(Pool *pool, const char *word, Job *job, NodeRules *rules)
{
    static const Toleration of_all = {.effects = EFFECTS_ALL, .seconds = NEVER};
    job->deferred |= g_str_equal(word, "deferred");
    job->slow |= g_str_equal(word, "slow");
    job->cramped |= g_str_equal(word, "cramped");
    if (g_str_equal(word, "tolerant"))
        rules->tolerations = (Tolerations){&of_all, 1};
    if (g_str_has_prefix(word, "on="))
        rules->node_selector =
            labels_with(pool, (Labels){0}, pool_sym(pool, "type"), pool_sym(pool, word + 3));
    if (g_str_has_prefix(word, "only="))
        job->quota.required = labels_with(pool, (Labels){0}, SYM_CPU, pool_sym(pool, word + 5));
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
                            .request = read_request(pool, words[3]),
                            .created = desk->jobs->len,
                            .order = desk->jobs->len};
    NodeRules rules = {0};
    for (char **word = words + 4; *word; word++)
        read_word(pool, *word, job, &rules);
    job->quota.rules = POOL_SHARE(pool, &rules);
    job->quota.equivalence_key = POOL_SHARE(pool, &job->cramped);
    job->quota.room_key = desk;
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
        g_auto(GStrv) words = g_strsplit(*command, " ", -1);
        obey(desk, words);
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
        FOR_EACH (flavor, job->flavors)
            g_string_append_printf(text, "%c%s", flavor == job->flavors.at ? '@' : '+',
                                   flavor->value);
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
