#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAIN_SIZE = 1 << 16, MOST_DRAFTS = 8 };

struct Output {
    char *name;           /* for messages */
    char *target, *draft; /* NULL if it is written in place */
    int descriptor;
    bool borrowed; /* the descriptor is standard output */
    int failure;   /* the first errno */
    GString *buffer;
};

static const char *volatile drafts[MOST_DRAFTS]; /* to be removed if a signal ends the process */

static void remove_drafts_and_die(int number)
{
    for (size_t i = 0; i < MOST_DRAFTS; i++)
        if (drafts[i])
            unlink(drafts[i]);
    raise(number);
}

static void catch_fatal_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    struct sigaction old, ours = {.sa_handler = remove_drafts_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(fatal[i], &ours, NULL);
}

static void replace_draft(const char *old, const char *next)
{
    for (size_t i = 0; i < MOST_DRAFTS; i++) {
        if (drafts[i] == old) {
            drafts[i] = next;
            return;
        }
    }
}

static bool is_standard_output(const struct stat *file)
{
    struct stat out;
    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev &&
           out.st_ino == file->st_ino;
}

/* `old` is the file that it will replace, or NULL. */
static int open_draft(Output *output, const char *path, const struct stat *old)
{
    if (old && access(path, W_OK) != 0)
        return -1;
    output->target = old ? realpath(path, NULL) : g_strdup(path);
    if (!output->target)
        return -1;
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *draft = g_build_filename(folder, ".berth-XXXXXX", NULL);
    catch_fatal_signals();
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, old ? old->st_mode & 0777 : 0666);
    if (descriptor >= 0) {
        output->draft = g_steal_pointer(&draft);
        replace_draft(NULL, output->draft);
    }
    return descriptor;
}

static bool refuse_output(const Output *output, GError **error)
{
    return refuse(error, ERROR_ENVIRONMENT, "cannot write %s: %s", output->name,
                  g_strerror(output->failure));
}

Output *output_open(const char *path, GError **error)
{
    Output *output = g_new0(Output, 1);
    output->buffer = g_string_new(NULL);
    struct stat old;
    bool unnamed = !path || strcmp(path, "-") == 0, exists = !unnamed && stat(path, &old) == 0;
    output->borrowed = unnamed || (exists && is_standard_output(&old));
    output->name = g_strdup(unnamed ? "standard output" : path);
    if (output->borrowed)
        output->descriptor = STDOUT_FILENO;
    else if (!*path || (exists && !S_ISREG(old.st_mode)))
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else
        output->descriptor = open_draft(output, path, exists ? &old : NULL);
    if (output->descriptor >= 0)
        return output;
    output->failure = errno;
    refuse_output(output, error);
    output_free(output);
    return NULL;
}

static void forget_draft(Output *output)
{
    replace_draft(output->draft, NULL);
    g_clear_pointer(&output->draft, g_free);
}

void output_free(Output *output)
{
    if (!output)
        return;
    if (!output->borrowed && output->descriptor >= 0)
        close(output->descriptor);
    if (output->draft) {
        unlink(output->draft);
        forget_draft(output);
    }
    g_string_free(output->buffer, TRUE);
    g_free(output->target);
    g_free(output->name);
    g_free(output);
}

GString *output_buffer(Output *output)
{
    return output->buffer;
}

static void flush(Output *output)
{
    const GString *buffer = output->buffer;
    for (size_t done = 0; done < buffer->len && !output->failure;) {
        ssize_t written = write(output->descriptor, buffer->str + done, buffer->len - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            g_poll(&(GPollFD){.fd = output->descriptor, .events = G_IO_OUT}, 1, -1);
        else if (errno != EINTR)
            output->failure = errno;
    }
    g_string_truncate(output->buffer, 0);
}

void output_drain(GString *buffer, void *output)
{
    if (buffer->len >= DRAIN_SIZE)
        flush(output);
}

bool output_finish(Output *output, GError **error)
{
    flush(output);
    if (!output->borrowed && !output->failure) {
        if (close(output->descriptor) != 0 ||
            (output->draft && rename(output->draft, output->target) != 0))
            output->failure = errno;
        else if (output->draft)
            forget_draft(output);
        output->descriptor = -1;
    }
    return !output->failure || refuse_output(output, error);
}

bool output_write(const char *path, const char *text, GError **error)
{
    Output *output = output_open(path, error);
    if (!output)
        return false;
    g_string_append(output->buffer, text);
    bool written = output_finish(output, error);
    output_free(output);
    return written;
}
