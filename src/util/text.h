/* text.h - users' words in messages: made safe to show, and matched against what was meant. */
#ifndef BERTH_UTIL_TEXT_H
#define BERTH_UTIL_TEXT_H
#include <glib.h>

/* Control characters and bytes that are not UTF-8 become escapes such as \x1b. */
void text_append_visible(GString *out, const char *text);

/* For qsort and g_ptr_array_sort: orders pointers to strings. */
int texts_in_order(const void *left, const void *right);

/* Start with `Guess guess = {.word = word}` and offer every candidate. `best` is then the first of
 * the nearest, or NULL if none is near enough to be a slip. */
typedef struct {
    const char *word;
    const char *best;
    size_t distance;
} Guess;

void guess_offer(Guess *guess, const char *candidate);
#endif
