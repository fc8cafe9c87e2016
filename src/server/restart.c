#include "server/restart.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Its value is whether the clock stops, and then descriptors: the credentials, the listening socket
 * and the idle ones. The credentials are a line with the token, and then PEM. */
#define VARIABLE "BERTH_RESTARTED"

struct Restart {
    GPtrArray *arguments, *environment;
    char *command_line;
    int credentials, socket;
    size_t length;
    char entry[64 << 10]; /* of the environment; the sockets that it cannot name are closed */
};

bool restart_has_happened(void)
{
    return g_getenv(VARIABLE) != NULL;
}

static void read_credentials(Inheritance *left)
{
    left->tls_path = g_strdup_printf("/proc/self/fd/%d", left->credentials);
    g_autofree char *text = NULL;
    left->is_damaged = !g_file_get_contents(left->tls_path, &text, NULL, NULL);
    if (text && strcspn(text, "\n") > 0)
        left->token = g_strndup(text, strcspn(text, "\n"));
}

Inheritance restart_inherit(void)
{
    Inheritance left = {
        .socket = -1, .credentials = -1, .idle_sockets = g_array_new(FALSE, FALSE, sizeof(int))};
    g_auto(GStrv) words = g_strsplit(restart_has_happened() ? g_getenv(VARIABLE) : "", " ", -1);
    left.is_damaged = restart_has_happened();
    g_unsetenv(VARIABLE);
    for (guint i = 1; *words && words[i]; i++) {
        int descriptor = (int)g_ascii_strtoll(words[i], NULL, 10);
        if (fcntl(descriptor, F_SETFD, FD_CLOEXEC) != 0)
            break;
        if (i <= 2)
            *(i == 1 ? &left.credentials : &left.socket) = descriptor;
        else
            g_array_append_val(left.idle_sockets, descriptor);
    }
    if (left.socket >= 0) {
        left.stops_clock = g_str_equal(*words, "1");
        read_credentials(&left);
        prctl(PR_SET_NAME, PACKAGE_NAME); /* the kernel has named the process "exe" */
    }
    return left;
}

void inheritance_clear(Inheritance *left)
{
    g_array_unref(left->idle_sockets);
    g_free(left->token);
    g_free(left->tls_path);
    if (left->credentials >= 0)
        close(left->credentials);
}

/* In memory alone. -1 if that fails. */
static int keep_credentials(const char *token, SSL_CTX *tls)
{
    int file = memfd_create("credentials", MFD_CLOEXEC);
    if (file < 0 ||
        (dprintf(file, "%s\n", token ? token : "") > 0 && (!tls || tls_write(tls, file))))
        return file;
    close(file);
    return -1;
}

Restart *restart_prepare(int socket, const char *token, SSL_CTX *tls)
{
    Restart *restart = g_new0(Restart, 1);
    restart->socket = socket;
    restart->credentials = keep_credentials(token, tls);
    size_t length = 0;
    g_file_get_contents("/proc/self/cmdline", &restart->command_line, &length, NULL);
    restart->arguments = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t at = 0; at < length; at += strlen(restart->command_line + at) + 1)
        g_ptr_array_add(restart->arguments, restart->command_line + at);
    restart->environment = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (char **entry = environ; *entry; entry++)
        g_ptr_array_add(restart->environment, *entry);
    g_ptr_array_add(restart->environment, restart->entry);
    return restart;
}

void restart_free(Restart *restart)
{
    if (!restart)
        return;
    g_ptr_array_unref(restart->arguments);
    g_ptr_array_unref(restart->environment);
    g_free(restart->command_line);
    if (restart->credentials >= 0)
        close(restart->credentials);
    g_free(restart);
}

static void bequeath(int socket, void *context)
{
    Restart *restart = context;
    size_t room = sizeof restart->entry - restart->length;
    if (room > sizeof " 2147483647" && fcntl(socket, F_SETFD, 0) == 0)
        restart->length += (size_t)snprintf(restart->entry + restart->length, room, " %d", socket);
}

void restart_now(Restart *restart, Listener *listener, bool stops_clock)
{
    if (restart->credentials < 0)
        return;
    restart->length =
        (size_t)snprintf(restart->entry, sizeof restart->entry, VARIABLE "=%d", stops_clock);
    bequeath(restart->credentials, restart);
    bequeath(restart->socket, restart);
    listener_each_idle_socket(listener, bequeath, restart);
    execve("/proc/self/exe", (char **)restart->arguments->pdata,
           (char **)restart->environment->pdata);
}
