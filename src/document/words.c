#include "document/words.h"

#include "util/text.h"

#include <string.h>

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

Sym nearest_word(Pool *pool, const char *word, const char *known)
{
    g_auto(GStrv) candidates = g_strsplit(known, " ", -1);
    Guess guess = {.word = word};
    for (char **candidate = candidates; *candidate; candidate++)
        guess_offer(&guess, *candidate);
    return pool_sym(pool, guess.best);
}
