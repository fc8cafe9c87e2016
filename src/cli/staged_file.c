#include "cli/staged_file.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_DRAFTS = 8 };

static const char *volatile drafts[MOST_DRAFTS];

void staged_files_remove(void)
{
    for (size_t i = 0; i < MOST_DRAFTS; i++)
        if (drafts[i])
            unlink(drafts[i]);
}

static void remove_drafts_and_die(int number)
{
    staged_files_remove();
    raise(number);
}

static void catch_fatal_signals(void)
{
    static const int fatal[] = {SIGALRM, SIGHUP,  SIGINT,  SIGPIPE, SIGQUIT,
                                SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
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

StagedFile *staged_file_open(const char *path, int mode)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!*path || (exists && access(path, W_OK) != 0))
        return NULL;
    g_autofree char *target = exists ? realpath(path, NULL) : g_strdup(path);
    if (!target)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = g_build_filename(folder, ".berth-XXXXXX", NULL);
    StagedFile *file = g_new0(StagedFile, 1);
    catch_fatal_signals();
    file->descriptor =
        g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, exists ? (int)old.st_mode & 0777 : mode);
    if (file->descriptor < 0) {
        g_free(file);
        return NULL;
    }
    file->target = g_steal_pointer(&target);
    file->draft = g_steal_pointer(&draft);
    replace_draft(NULL, file->draft);
    return file;
}

bool staged_file_publish(StagedFile *file)
{
    int descriptor = file->descriptor;
    file->descriptor = -1;
    file->is_published = close(descriptor) == 0 && rename(file->draft, file->target) == 0;
    return file->is_published;
}

void staged_file_free(StagedFile *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (!file->is_published)
        unlink(file->draft);
    replace_draft(file->draft, NULL);
    g_free(file->draft);
    g_free(file->target);
    g_free(file);
}
