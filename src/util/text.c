#include "util/text.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST_GUESS = 127 };

void text_append_visible(GString *out, const char *text)
{
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        bool valid = g_unichar_validate(character);
        if (!valid || g_unichar_iscntrl(character))
            g_string_append_printf(out, "\\x%02x", valid ? character : (unsigned char)*text);
        else
            g_string_append_unichar(out, character);
        text = valid ? g_utf8_next_char(text) : text + 1;
    }
}

/* Insertions, deletions, changes and swaps of neighbours, whatever the case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_GUESS + 1] = {0};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void guess_offer(Guess *guess, const char *candidate)
{
    size_t length = strlen(guess->word), other = strlen(candidate);
    size_t most = length < 6 ? 1 : 2;
    if (MAX(length, other) > LONGEST_GUESS || length > other + most || other > length + most)
        return;
    size_t distance = edit_distance(guess->word, length, candidate, other);
    if (distance <= most && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

int texts_in_order(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}
