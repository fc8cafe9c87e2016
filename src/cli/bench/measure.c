#include "cli/bench/measure.h"

#include "cli/terminal.h"
#include "model/node_table.h"
#include "report/expect.h"
#include "report/result_json.h"
#include "store/store.h"
#include "util/statistics.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NANOSECOND 1e-9

typedef struct {
    const Benchmark *benchmark;
    Measurement *measurement;
    Store *store;
    GString *scratch;
    uint64_t decision_began;
    Distribution latencies;
} Stopwatch;

static uint64_t nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static double seconds_since(clockid_t clock, uint64_t then)
{
    return (double)(nanoseconds(clock) - then) * NANOSECOND;
}

static void time_decision(bool begins, void *context)
{
    Stopwatch *watch = context;
    if (begins && progress_due())
        progress_show("%s: %s", watch->benchmark->name,
                      count_of((int64_t)watch->latencies.count, "decision").text);
    uint64_t now = nanoseconds(CLOCK_MONOTONIC);
    if (begins)
        watch->decision_began = now;
    else
        distribution_add(&watch->latencies, now - watch->decision_began);
}

static void store_event(const Event *event, void *context)
{
    Stopwatch *watch = context;
    json_event(&(JsonWriter){.out = g_string_truncate(watch->scratch, 0)}, NULL, event);
    store_put_event(watch->store, event, watch->scratch->str);
}

static bool commit_at(Stopwatch *watch, Session *session, Time at, GError **error)
{
    if (!session_run(session, at, error))
        return false;
    store_put_engine(watch->store, session->engine);
    watch->measurement->commits++;
    return store_commit(watch->store, error);
}

static bool load(Stopwatch *watch, Session *session, GError **error)
{
    if (!session_load(session, NULL, error))
        return false;
    if (!watch->store)
        return true;
    store_put_seed(watch->store, &session->input);
    return commit_at(watch, session, 0, error);
}

static bool run(Stopwatch *watch, Session *session, GError **error)
{
    Time end = engine_scenario(session->engine)->until;
    for (Time next; watch->store && (next = engine_next_time(session->engine)) <=
                                        (end == NEVER ? LONGEST_RUN : end);)
        if (!commit_at(watch, session, next, error))
            return false;
    return session_run(session, NO_TIME, error);
}

/* Adds up the requests anew, trusting none of the sums that the schedulers keep. */
static bool holds_its_pods(const Node *node)
{
    int64_t requested[COMMON_STOCKS + 1] = {0};
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (pod->state != POD_RESERVED)
            FOR_EACH (amount, pod->shape->request)
                requested[common_stock(amount->resource)] += amount->value;
    for (size_t stock = 0; stock < COMMON_STOCKS; stock++)
        if (requested[stock] > node->common[stock].allocatable)
            return false;
    return true;
}

static int64_t count_running_in_place(const Engine *engine)
{
    int64_t count = 0;
    for (const Binding *binding = NULL; (binding = engine_next_pod_owner(engine, binding));)
        FOR_EACH_WORK (work, binding)
            LINKS_FOR_EACH (pod, work->pods, Pod, in_work)
                count += pod->state == POD_RUNNING && pod->bound &&
                         (pod->node || work->cluster->spec->summary);
    return count;
}

static bool verify(const Benchmark *benchmark, const Engine *engine)
{
    g_autoptr(GString) faults = g_string_new(NULL);
    Expectations expectations = engine_expectations(engine);
    FOR_EACH (expectation, expectations)
        if (!expectation->ok)
            phrase_add(faults, "at %s: %s", duration_text(expectation->at).text,
                       expectation->message);
    if (benchmark->built_in && expectations.count == 0)
        phrase_add(faults, "the run ended before its work was done");
    if (count_running_in_place(engine) != engine_tally(engine)->pods[POD_RUNNING])
        phrase_add(faults, "some pods that count as running hold no room");
    /* A user's dump may be overcommitted from the start. */
    ClusterList clusters = benchmark->built_in ? engine_clusters(engine) : (ClusterList){0};
    FOR_EACH (cluster, clusters)
        for (size_t i = 0; i < (*cluster)->node_count && !faults->len; i++)
            if (!holds_its_pods(cluster_nodes(*cluster)[i]))
                phrase_add(faults, "%s is overcommitted", cluster_nodes(*cluster)[i]->object->name);
    if (faults->len)
        terminal_say(TONE_BAD, "", "%s: not placed as expected: %s", benchmark->name, faults->str);
    return faults->len == 0;
}

static void note_results(const Stopwatch *watch, const Engine *engine)
{
    Measurement *measurement = watch->measurement;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    measurement->peak_bytes = usage.ru_maxrss * INT64_C(1024);
    measurement->bindings = engine_tally(engine)->binding_decisions;
    measurement->pods = engine_tally(engine)->pod_decisions;
    measurement->decisions = (int64_t)watch->latencies.count;
    measurement->latency_p50 = (double)distribution_percentile(&watch->latencies, 50) * NANOSECOND;
    measurement->latency_p99 = (double)distribution_percentile(&watch->latencies, 99) * NANOSECOND;
    ClusterList clusters = engine_clusters(engine);
    measurement->members = (int64_t)clusters.count;
    FOR_EACH (cluster, clusters)
        measurement->nodes += (int64_t)(*cluster)->node_count;

    const Scenario *scenario = engine_scenario(engine);
    measurement->estimator = scenario->estimator;
    measurement->binding_preemption = scenario->preemptors == PREEMPTORS_ALL;
    json_settings(&(JsonWriter){.out = g_string_truncate(watch->scratch, 0)}, NULL, scenario);
    g_strlcpy(measurement->settings, watch->scratch->str, sizeof measurement->settings);
    measurement->verified = verify(watch->benchmark, engine);
}

static bool time_session(Stopwatch *watch, const InputFlags *input, GError **error)
{
    Measurement *measurement = watch->measurement;
    uint64_t began = nanoseconds(CLOCK_MONOTONIC),
             cpu_began = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    Session *session =
        session_new(&(SessionOptions){.flags = input,
                                      .keeps_everything = watch->store != NULL,
                                      .engine = {.reference = watch->benchmark->reference,
                                                 .on_event = watch->store ? store_event : NULL,
                                                 .on_decision = time_decision,
                                                 .judge = expect_judge,
                                                 .context = watch}});
    bool done = load(watch, session, error);
    measurement->load_seconds = seconds_since(CLOCK_MONOTONIC, began);
    done = done && run(watch, session, error);
    measurement->run_seconds = seconds_since(CLOCK_MONOTONIC, began) - measurement->load_seconds;
    measurement->cpu_seconds = seconds_since(CLOCK_PROCESS_CPUTIME_ID, cpu_began);
    if (done)
        note_results(watch, session->engine);
    session_abandon(session);
    return done;
}

static bool measure_here(const Benchmark *benchmark, const char *folder, Measurement *measurement,
                         GError **error)
{
    g_autofree char *database = folder ? g_build_filename(folder, "bench.db", NULL) : NULL;
    g_autoptr(Store) store = database ? store_open(database, (StoreLimits){0}, error) : NULL;
    if (database && !store)
        return false;
    g_autoptr(GString) text = NULL;
    g_autoptr(GArray) sources = g_array_copy(benchmark->input.sources);
    if (benchmark->built_in) {
        text = case_text(benchmark->built_in, benchmark->sizes, benchmark->seed);
        InputSource source = {.path = benchmark->name, .text = text->str, .length = text->len};
        g_array_append_val(sources, source);
    }
    InputFlags input = benchmark->input;
    input.sources = sources;
    g_autoptr(GString) scratch = g_string_new(NULL);
    Stopwatch watch = {benchmark, measurement, store, .scratch = scratch};
    return time_session(&watch, &input, error);
}

/* In memory that the two processes share. */
typedef struct {
    Measurement measurement;
    bool failed, is_about_input;
    int code;
    char message[1 << 16];
} Answer;

static G_NORETURN void answer_and_exit(const Benchmark *benchmark, const char *folder,
                                       Answer *answer)
{
    GError *error = NULL;
    progress_start();
    progress_show("%s: loading", benchmark->name);
    answer->failed = !measure_here(benchmark, folder, &answer->measurement, &error);
    progress_clear();
    if (error) {
        answer->is_about_input = error->domain == INPUT_ERROR;
        answer->code = error->code;
        g_strlcpy(answer->message, error->message, sizeof answer->message);
    }
    _exit(0);
}

static void remove_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_remove(file);
    }
    g_rmdir(path);
}

static volatile sig_atomic_t child, caught;

static void pass_on(int number)
{
    caught = number;
    kill(child, number);
}

/* A signal that would end this process ends the child first, so that its files can be removed. */
static int wait_for_child(const char *folder)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM};
    struct sigaction old[G_N_ELEMENTS(fatal)];
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = pass_on}, &old[i]);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        sigaction(fatal[i], &old[i], NULL);
    if (folder)
        remove_folder(folder);
    if (caught)
        raise(caught);
    return status;
}

static bool ask_child(const Benchmark *benchmark, Answer *answer, GError **error)
{
    g_autofree char *folder = benchmark->stored ? g_dir_make_tmp("berth-XXXXXX", error) : NULL;
    if (benchmark->stored && !folder)
        return false;
    child = fork();
    if (child == 0)
        answer_and_exit(benchmark, folder, answer);
    if (child < 0) {
        refuse(error, ERROR_ENVIRONMENT, "cannot start a process: %s", g_strerror(errno));
        if (folder)
            remove_folder(folder);
        return false;
    }
    int status = wait_for_child(folder);
    if (status != 0)
        return refuse(error, ERROR_ENVIRONMENT, "%s: its process ended early: %s", benchmark->name,
                      WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it failed");
    if (answer->failed)
        g_set_error_literal(error, answer->is_about_input ? INPUT_ERROR : BERTH_ERROR, answer->code,
                            answer->message);
    return !answer->failed;
}

bool benchmark_measure(const Benchmark *benchmark, Measurement *measurement, GError **error)
{
    Answer *answer =
        mmap(NULL, sizeof *answer, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (answer == MAP_FAILED)
        return refuse(error, ERROR_ENVIRONMENT, "cannot share memory: %s", g_strerror(errno));
    bool measured = ask_child(benchmark, answer, error);
    *measurement = answer->measurement;
    munmap(answer, sizeof *answer);
    return measured;
}
