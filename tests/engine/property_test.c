/* property_test.c - random histories against the engine's invariants.
 * BERTH_HISTORIES says how many, and BERTH_SEED the seed of the first. They run in a child process,
 * so that one which crashes or hangs is shrunk and written out like any other that fails. */
#include "engine/replay.h"
#include "testing.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { USUAL_HISTORIES = 300, PATIENCE_IN_CPU_SECONDS = 20 };

/* Shared with the child. */
typedef struct {
    uint64_t seed, end;
    Findings findings;
} Progress;

static uint64_t setting(const char *name, uint64_t fallback)
{
    guint64 number = fallback;
    const char *text = getenv(name);
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, INT64_MAX, &number, NULL))
        fail_msg("%s is not a number", name);
    return number;
}

static void replay_in_time(const History *history, Findings *findings)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = PATIENCE_IN_CPU_SECONDS},
              NULL);
    replay(history, findings);
}

static void work(const History *only, Progress *progress)
{
    static const int caught_by_cmocka[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS};
    for (size_t i = 0; i < G_N_ELEMENTS(caught_by_cmocka); i++)
        signal(caught_by_cmocka[i], SIG_DFL);
    if (only) {
        close(STDERR_FILENO);
        replay_in_time(only, &progress->findings);
        _exit(0);
    }
    for (; progress->seed < progress->end; progress->seed++) {
        g_autoptr(History) history = history_new(progress->seed);
        replay_in_time(history, &progress->findings);
    }
    exit(0); /* which looks for leaks */
}

/* One history, or with NULL all that are left. After a failure the findings have a breach. */
static bool passes(const History *only, Progress *progress)
{
    Findings *findings = &progress->findings;
    findings->breach[0] = '\0';
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        work(only, progress);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (status != 0 && !findings->breach[0])
        g_snprintf(findings->breach, sizeof findings->breach,
                   "nothing crashes, hangs or leaks (%s)",
                   WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "sanitizer");
    return status == 0;
}

static bool breaks_same_rule(const Findings *a, const Findings *b)
{
    return strncmp(a->breach, b->breach, strcspn(a->breach, ":")) == 0;
}

/* Drops each line without which the same rule is still broken, and says whether there was one. */
static bool shrink_lines(History *history, GPtrArray *lines, Progress *progress, Findings *found)
{
    guint count = lines->len;
    for (guint i = count; i-- > 0;) {
        /* Without it a kind is only stored, and only by the engine that restarts. */
        if (strstr(lines->pdata[i], "kind: WorkloadKind"))
            continue;
        char *line = g_ptr_array_steal_index(lines, i);
        if (!passes(history, progress) && breaks_same_rule(found, &progress->findings)) {
            *found = progress->findings;
            g_free(line);
        } else {
            g_ptr_array_insert(lines, (int)i, line);
        }
    }
    return lines->len < count;
}

static void report_failure(Progress *progress)
{
    g_autoptr(History) history = history_new(progress->seed);
    Findings found = progress->findings;
    GPtrArray *lists[] = {history->steps, history->objects, history->settings};
    for (bool shrank = true; shrank;) {
        shrank = false;
        for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
            shrank |= shrink_lines(history, lists[i], progress, &found);
    }
    g_autofree char *text = history_text(history, &found.refused);
    g_autofree char *path = g_strdup_printf("history-%" PRIu64 ".yaml", progress->seed);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    print_error("BERTH_SEED=%" PRIu64 ", shrunk to %s, breaks the rule that\n", progress->seed,
                path);
    fprintf(stderr, "%s\n", found.breach);
}

static void histories_keep_the_invariants(void **state)
{
    (void)state;
    uint64_t first = setting("BERTH_SEED", 1), count = setting("BERTH_HISTORIES", USUAL_HISTORIES);
    Progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(progress != MAP_FAILED);
    *progress = (Progress){.seed = first, .end = first + count};
    bool passed = passes(NULL, progress);
    Findings found = progress->findings;
    if (!passed && progress->seed < progress->end)
        report_failure(progress);
    munmap(progress, sizeof *progress);
    assert_true(passed);
    print_message("# %" PRIu64 " histories: %" PRId64 " events, %" PRId64 " refusals, %" PRId64
                  " victims (%" PRId64 " needless), %" PRId64 " pod victims\n",
                  count, found.events, found.refusals, found.victims, found.needless,
                  found.pod_victims);
    if (count >= USUAL_HISTORIES)
        assert_true(found.refusals > 0 && found.needless > 0 && found.pod_victims > 0);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_TEST(tests, histories_keep_the_invariants);
    return tests_run(tests);
}
