#include "server/restart.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Its value is whether the clock stops, the listening socket, and the idle ones. */
#define VARIABLE "BERTH_RESTARTED"

struct Restart {
    GPtrArray *arguments, *environment;
    char *command_line;
    size_t length;
    char entry[64 << 10]; /* of the environment; the sockets that it cannot name are closed */
};

Inheritance restart_inherit(void)
{
    Inheritance left = {.socket = -1, .idle_sockets = g_array_new(FALSE, FALSE, sizeof(int))};
    const char *value = g_getenv(VARIABLE);
    g_auto(GStrv) words = g_strsplit(value ? value : "", " ", -1);
    g_unsetenv(VARIABLE);
    for (guint i = 1; *words && words[i]; i++) {
        int socket = (int)g_ascii_strtoll(words[i], NULL, 10);
        if (fcntl(socket, F_SETFD, FD_CLOEXEC) != 0)
            break;
        if (i == 1)
            left.socket = socket;
        else
            g_array_append_val(left.idle_sockets, socket);
    }
    if (left.socket >= 0) {
        left.stops_clock = g_str_equal(*words, "1");
        prctl(PR_SET_NAME, PACKAGE_NAME); /* the kernel has named the process "exe" */
    }
    return left;
}

Restart *restart_prepare(void)
{
    Restart *restart = g_new0(Restart, 1);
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
    g_free(restart);
}

static void bequeath(int socket, void *context)
{
    Restart *restart = context;
    size_t room = sizeof restart->entry - restart->length;
    if (room > sizeof " 2147483647" && fcntl(socket, F_SETFD, 0) == 0)
        restart->length += (size_t)snprintf(restart->entry + restart->length, room, " %d", socket);
}

void restart_now(Restart *restart, Listener *listener, int socket, bool stops_clock)
{
    restart->length =
        (size_t)snprintf(restart->entry, sizeof restart->entry, VARIABLE "=%d", stops_clock);
    bequeath(socket, restart);
    listener_each_idle_socket(listener, bequeath, restart);
    execve("/proc/self/exe", (char **)restart->arguments->pdata,
           (char **)restart->environment->pdata);
}
