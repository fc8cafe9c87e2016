#include "cli/terminal.h"

#include "util/last_words.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_WIDTH = 100, PROGRESS_TICK_MS = 200, TICKS_PER_SECOND = 1000 / PROGRESS_TICK_MS };

static GMutex lock; /* guards standard error, and all of `progress` but `due` */
static struct {
    GThread *thread;
    GCond wake;
    char text[200];
    bool stopping, on_screen;
    int due;
} progress;

static bool is_terminal(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static Page page_for(int descriptor, GString *out)
{
    const char *no_colour = g_getenv("NO_COLOR");
    struct winsize size;
    bool sized = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return (Page){.out = out,
                  .width = sized ? size.ws_col : DEFAULT_WIDTH,
                  .colour = is_terminal(descriptor) && !(no_colour && *no_colour)};
}

Page terminal_page(GString *out)
{
    return page_for(STDOUT_FILENO, out);
}

static void erase_progress(void)
{
    if (progress.on_screen)
        fputs("\r\033[K", stderr);
    progress.on_screen = false;
}

void terminal_say(Tone tone, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) out = g_string_new(NULL);
    Page page = page_for(STDERR_FILENO, out);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++) {
        page_print(&page, tone, "%s", label);
        page_print(&page, TONE_PLAIN, "%s", *line);
        page_end_line(&page);
    }
    g_mutex_lock(&lock);
    erase_progress();
    fputs(out->str, stderr);
    g_mutex_unlock(&lock);
}

void terminal_last_words(const char *line)
{
    if (progress.thread)
        last_words("\r\033[K");
    last_words(line);
}

static void draw_progress(int seconds)
{
    g_autofree char *line = g_strdup_printf("[%ds] %s", seconds, progress.text);
    fprintf(stderr, "\r%.*s\033[K", (int)page_for(STDERR_FILENO, NULL).width - 1, line);
    progress.on_screen = true;
}

/* A thread of its own keeps the seconds ticking while the work has nothing to say. */
static void *keep_showing(G_GNUC_UNUSED void *unused)
{
    g_mutex_lock(&lock);
    for (int tick = 1; !progress.stopping; tick++) {
        int64_t next = g_get_monotonic_time() + PROGRESS_TICK_MS * G_TIME_SPAN_MILLISECOND;
        while (!progress.stopping && g_cond_wait_until(&progress.wake, &lock, next))
            continue;
        if (!progress.stopping && tick >= TICKS_PER_SECOND && *progress.text)
            draw_progress(tick / TICKS_PER_SECOND);
        g_atomic_int_set(&progress.due, 1);
    }
    erase_progress();
    g_mutex_unlock(&lock);
    return NULL;
}

bool progress_start(void)
{
    if (!progress.thread && is_terminal(STDERR_FILENO)) {
        progress.stopping = false;
        progress.thread = g_thread_try_new("progress", keep_showing, NULL, NULL);
    }
    return progress.thread;
}

bool progress_due(void)
{
    return g_atomic_int_get(&progress.due);
}

void progress_show(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_mutex_lock(&lock);
    g_vsnprintf(progress.text, sizeof progress.text, format, arguments);
    g_atomic_int_set(&progress.due, 0);
    g_mutex_unlock(&lock);
    va_end(arguments);
}

void progress_clear(void)
{
    if (!progress.thread)
        return;
    g_mutex_lock(&lock);
    progress.stopping = true;
    *progress.text = '\0';
    g_cond_signal(&progress.wake);
    g_mutex_unlock(&lock);
    g_thread_join(g_steal_pointer(&progress.thread));
}
