#include "manifest/words.h"

#include <string.h>

enum { LONGEST_WORD = 64 };

int word_position(const char *word, const char *known)
{
    for (int position = 0;; position++) {
        size_t same = 0;
        while (known[same] == word[same] && known[same] != ' ' && known[same] != '\0')
            same++;
        if (same > 0 && word[same] == '\0' && (known[same] == ' ' || known[same] == '\0'))
            return position;
        known = strchr(known + same, ' ');
        if (!known)
            return -1;
        known++;
    }
}

static bool same_letter(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Letters to add, drop, change or swap, whatever their case. Neither is over LONGEST_WORD. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = MIN(least, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)least;
        }
    return cost[a_length][b_length];
}

Sym nearest_word(Pool *pool, const char *word, const char *known)
{
    size_t length = strlen(word);
    if (length > LONGEST_WORD)
        return NULL;
    size_t too_far = MIN(3, length / 4 + (length > 2)) + 1;
    const char *best = NULL;
    for (const char *at = known; *at; at += *at == ' ') {
        size_t size = strcspn(at, " ");
        size_t distance = size > LONGEST_WORD ? too_far : edit_distance(word, length, at, size);
        if (distance < too_far) {
            too_far = distance;
            best = at;
        }
        at += size;
    }
    return best ? pool_sym_sized(pool, best, strcspn(best, " ")) : NULL;
}
