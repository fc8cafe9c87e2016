/* last_words.h - for a process that must end at once. */
#ifndef BERTH_UTIL_LAST_WORDS_H
#define BERTH_UTIL_LAST_WORDS_H
#include <poll.h>
#include <string.h>
#include <unistd.h>

/* Writes to standard error if that has room. It neither allocates nor waits for another thread. */
static inline void last_words(const char *text)
{
    if (poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) == 1)
        (void)!write(STDERR_FILENO, text, strlen(text));
}
#endif
