/* words.h - lists of words that are separated by spaces, and guesses at misspelt ones. */
#ifndef BERTH_DOCUMENT_WORDS_H
#define BERTH_DOCUMENT_WORDS_H
#include "util/pool.h"

int word_position(const char *word, const char *known); /* from 0; -1 if it is not there */

/* The word of `known` that `word` may be a typo for, in the pool; NULL if none is near. */
Sym nearest_word(Pool *pool, const char *word, const char *known);
#endif
