#include "cli/output.h"

#include "cli/staged_file.h"
#include "document/words.h"
#include "manifest/scenario/input.h"
#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAIN_SIZE = 1 << 16 };

struct Output {
    char *name;         /* for messages */
    StagedFile *staged; /* NULL if it is written in place */
    int descriptor;
    bool borrowed; /* the descriptor is standard output */
    int failure;   /* the first errno */
    GString *buffer;
};

static bool is_standard_output(const struct stat *file)
{
    struct stat out;
    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev &&
           out.st_ino == file->st_ino;
}

static char *identity_of(const struct stat *file, const char *child)
{
    return g_strdup_printf("%ju %ju %s", (uintmax_t)file->st_dev, (uintmax_t)file->st_ino, child);
}

/* The same for every name of one file, made or not. NULL where nothing can be lost: in a device
 * such as /dev/null, or in a folder that is not there. */
static char *path_identity(const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0)
        return S_ISCHR(file.st_mode) ? NULL : identity_of(&file, "");
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    return stat(folder, &file) == 0 ? identity_of(&file, name) : NULL;
}

static char *stream_identity(int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 ? identity_of(&file, "") : NULL;
}

/* `users` tells who has each identity. */
static bool claim(GHashTable *users, char *taken_identity, const FileFlag *file, GError **error)
{
    if (!taken_identity)
        return true;
    const char *other = g_hash_table_lookup(users, taken_identity);
    g_hash_table_insert(users, taken_identity, (void *)file->flag);
    return !other || file->use == USE_READ ||
           refuse(error, ERROR_MALFORMED, "%s and %s both name %s", other, file->flag,
                  g_str_equal(file->path, "-") ? "standard output" : file->path);
}

static bool claim_file(GHashTable *users, const FileFlag *file, GError **error)
{
    bool is_stream = file->use == USE_OUTPUT && g_str_equal(file->path, "-");
    if (!claim(users, is_stream ? stream_identity(STDOUT_FILENO) : path_identity(file->path), file,
               error))
        return false;
    for (size_t i = 0; file->use == USE_DATABASE && database_companions[i]; i++) {
        g_autofree char *path = g_strconcat(file->path, database_companions[i], NULL);
        if (!claim(users, path_identity(path), &(FileFlag){file->flag, path, .use = file->use},
                   error))
            return false;
    }
    return true;
}

static bool begins_otherwise(const char *path, const char *start)
{
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    g_autofree char *found = g_malloc0(strlen(start) + 1);
    size_t length = fread(found, 1, strlen(start), file);
    fclose(file);
    return length > 0 && strcmp(found, start) != 0;
}

/* Not all input is named on the command line: a directory, an include or a Trace leads to more,
 * and who takes the flag for a switch gives it the first INPUT. */
static bool looks_like_input(const FileFlag *file)
{
    const char *dot = strrchr(file->path, '.');
    g_autofree char *suffix = g_ascii_strdown(dot ? dot : ".", -1);
    if (word_position(suffix, ".yaml .yml .json .csv") < 0)
        return false;
    return !file->suffixes || word_position(suffix, file->suffixes) < 0 ||
           begins_otherwise(file->path, file->start);
}

bool output_check_files(const FileFlag *files, size_t count, const GArray *sources, GError **error)
{
    g_autoptr(GHashTable) users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < sources->len; i++) {
        const char *path = g_array_index(sources, InputSource, i).path;
        /* A terminal or a socket may well be both standard input and standard output. */
        const char *read = g_str_equal(path, "-") ? "/dev/stdin" : path;
        if (g_file_test(read, G_FILE_TEST_IS_REGULAR))
            claim(users, path_identity(read), &(FileFlag){"INPUT", path, .use = USE_READ}, NULL);
    }
    for (const FileFlag *file = files; file < files + count; file++)
        if (file->path && file->use == USE_READ)
            claim_file(users, file, NULL);
    for (const FileFlag *file = files; file < files + count; file++) {
        if (!file->path || file->use == USE_READ)
            continue;
        if (!claim_file(users, file, error))
            return false;
        /* The store itself refuses a file that is no database. */
        if (file->use != USE_DATABASE && looks_like_input(file))
            return refuse(error, ERROR_MALFORMED,
                          "%s takes the file to write, and %s looks like input", file->flag,
                          file->path);
    }
    return true;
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
    else if (exists && !S_ISREG(old.st_mode))
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else if ((output->staged = staged_file_open(path, 0666)))
        output->descriptor = output->staged->descriptor;
    else
        output->descriptor = -1;
    if (output->descriptor >= 0)
        return output;
    output->failure = errno;
    refuse_output(output, error);
    output_free(output);
    return NULL;
}

void output_free(Output *output)
{
    if (!output)
        return;
    if (!output->borrowed && !output->staged && output->descriptor >= 0)
        close(output->descriptor);
    staged_file_free(output->staged);
    g_string_free(output->buffer, TRUE);
    g_free(output->name);
    g_free(output);
}

GString *output_buffer(Output *output)
{
    return output->buffer;
}

static void write_out(Output *output, const char *bytes, size_t length)
{
    for (size_t done = 0; done < length && !output->failure;) {
        ssize_t written = write(output->descriptor, bytes + done, length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            g_poll(&(GPollFD){.fd = output->descriptor, .events = G_IO_OUT}, 1, -1);
        else if (errno != EINTR)
            output->failure = errno;
    }
}

static void flush(Output *output)
{
    write_out(output, output->buffer->str, output->buffer->len);
    g_string_truncate(output->buffer, 0);
}

void output_drain(GString *buffer, void *output)
{
    if (buffer->len >= DRAIN_SIZE)
        flush(output);
}

bool output_has_failed(const Output *output)
{
    return output->failure != 0;
}

static void conclude(Output *output)
{
    if (output->borrowed || output->failure)
        return;
    if (output->staged ? !staged_file_publish(output->staged) : close(output->descriptor) != 0)
        output->failure = errno;
    output->descriptor = -1;
}

bool output_finish(Output *output, GError **error)
{
    flush(output);
    conclude(output);
    return !output->failure || refuse_output(output, error);
}

void output_finish_with(Output *output, const char *text)
{
    write_out(output, text, strlen(text));
    conclude(output);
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
