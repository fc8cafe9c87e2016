#include "cli/subject.h"

#include "report/listing.h"
#include "util/error.h"
#include "util/text.h"

#include <string.h>

bool subject_parse(const char *text, Subject *subject, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    size_t count = g_strv_length(parts);
    if (count < 2 || count > 3 || g_strv_contains((const char *const *)parts, "") ||
        (strcmp(parts[0], "pod") != 0 && strcmp(parts[0], "binding") != 0))
        return refuse(error, ERROR_MALFORMED,
                      "\"%s\" is neither binding/NAMESPACE/NAME nor pod/NAMESPACE/NAME; a binding "
                      "is named after its workload and kind, as in binding/default/train-job",
                      text);
    subject->is_pod = strcmp(parts[0], "pod") == 0;
    subject->name = g_strconcat(count == 3 ? parts[1] : SYM_DEFAULT, "/", parts[count - 1], NULL);
    return true;
}

void subject_clear(Subject *subject)
{
    g_clear_pointer(&subject->name, g_free);
}

/* Whether `name` is `start` and a suffix: a workload's name is often given for its binding's. */
static bool extends(const char *name, const char *start)
{
    return g_str_has_prefix(name, start) && name[strlen(start)] == '-';
}

static char *likely_name(const Subject *subject, const Engine *engine)
{
    g_autoptr(GPtrArray) items = subject->is_pod ? list_pods(engine) : list_bindings(engine);
    const char *wanted = strchr(subject->name, '/');
    Guess guess = {.word = subject->name};
    char *likely = NULL;
    for (size_t i = 0; i < items->len; i++) {
        g_autofree char *name = g_strdup(subject->is_pod ? pod_name(items->pdata[i]).text
                                                         : ((Binding *)items->pdata[i])->name);
        size_t before = guess.best ? guess.distance : SIZE_MAX;
        guess_offer(&guess, name);
        const char *own = strchr(name, '/');
        bool nearer = guess.best && guess.distance < before;
        if (nearer || (!likely && (extends(own, wanted) || strcmp(own, wanted) == 0))) {
            g_free(likely);
            likely = g_steal_pointer(&name);
        }
    }
    return likely;
}

void subject_advise(const Subject *subject, const Engine *engine, GError *error)
{
    g_autofree char *message = g_steal_pointer(&error->message);
    g_autofree char *likely = error->code == ERROR_NOT_FOUND ? likely_name(subject, engine) : NULL;
    const char *advice = strstr(message, "; did you mean "); /* the engine's, in a step's terms */
    int length = (int)(advice ? (size_t)(advice - message) : strlen(message));
    if (likely && strcmp(likely, subject->name) != 0)
        error->message = g_strdup_printf("%.*s; did you mean %s/%s?", length, message,
                                         subject->is_pod ? "pod" : "binding", likely);
    else if (likely && !subject->is_pod)
        error->message = g_strconcat(
            message, "; --in names the member that its workload belongs to, if any", NULL);
    else if (error->code == ERROR_CONFLICT)
        error->message = g_strconcat(message, " (--in CLUSTER)", NULL);
    else
        error->message = g_steal_pointer(&message);
}
