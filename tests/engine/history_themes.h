/* history_themes.h - what a history dwells on. Drawn evenly from the whole grammar, two rare
 * features would hardly ever meet; so each history takes a few themes, and has much of each. */
#ifndef BERTH_TESTS_HISTORY_THEMES_H
#define BERTH_TESTS_HISTORY_THEMES_H
#include "engine/grammar.h"

/* The strings are templates, and may be NULL. */
typedef struct {
    const Rule *rules;            /* laid over the grammar, in the order of the themes */
    const char *kind;             /* of the workloads that it is mostly about */
    const char *const *constants; /* rules that are drawn once, before the objects; up to a NULL */
    const char *objects;          /* there from the start, with ';' between them */
    /* Commands in order, with ';' between them. All through it, $name, $this_member, $this_node and
     * $this_policy stay the same. */
    const char *episode;
    int one_in;         /* so many histories */
    bool needs_members; /* more than one */
} Theme;

extern const Theme history_themes[]; /* up to one without rules */
#endif
