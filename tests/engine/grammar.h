/* grammar.h - draws text from rules. In a template, <a|b> is one of its parts and $name is a rule.
 */
#ifndef BERTH_TESTS_GRAMMAR_H
#define BERTH_TESTS_GRAMMAR_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Grammar Grammar;

typedef struct {
    const char *name, *template;
} Rule;

Grammar *grammar_new(uint64_t seed);
void grammar_free(Grammar *grammar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grammar, grammar_free)

/* These replace any rule of the name, which must outlive the grammar. */
void grammar_define(Grammar *grammar, const char *name, const char *template);
void grammar_define_number(Grammar *grammar, const char *name, const char *prefix, int64_t number);
void grammar_define_all(Grammar *grammar, const Rule *rules); /* up to one without a name */

/* Draws once what the rule stands for from now on. The result holds until it is defined again. */
const char *grammar_fix(Grammar *grammar, const char *name, const char *template);
int64_t grammar_fix_number(Grammar *grammar, const char *name, const char *template);

const char *grammar_rule(const Grammar *grammar, const char *name);
char *grammar_draw(Grammar *grammar, const char *template); /* the caller frees it */
void grammar_append(Grammar *grammar, const char *template, GString *out);
int64_t grammar_between(Grammar *grammar, int64_t least, int64_t most);
bool grammar_one_in(Grammar *grammar, int64_t count);
#endif
