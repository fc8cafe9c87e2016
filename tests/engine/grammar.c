#include "engine/grammar.h"

#include "util/random.h"

#include <string.h>

struct Grammar {
    Random random;
    GHashTable *rules;
};

Grammar *grammar_new(uint64_t seed)
{
    Grammar *grammar = g_new(Grammar, 1);
    *grammar = (Grammar){{hash_mix(0, seed)},
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    return grammar;
}

void grammar_free(Grammar *grammar)
{
    g_hash_table_unref(grammar->rules);
    g_free(grammar);
}

void grammar_define(Grammar *grammar, const char *name, const char *template)
{
    g_hash_table_insert(grammar->rules, (void *)name, g_strdup(template));
}

void grammar_define_number(Grammar *grammar, const char *name, const char *prefix, int64_t number)
{
    g_hash_table_insert(grammar->rules, (void *)name, g_strdup_printf("%s%d", prefix, (int)number));
}

void grammar_define_all(Grammar *grammar, const Rule *rules)
{
    for (const Rule *rule = rules; rule->name; rule++)
        grammar_define(grammar, rule->name, rule->template);
}

const char *grammar_fix(Grammar *grammar, const char *name, const char *template)
{
    char *text = grammar_draw(grammar, template);
    g_hash_table_insert(grammar->rules, (void *)name, text);
    return text;
}

int64_t grammar_fix_number(Grammar *grammar, const char *name, const char *template)
{
    return g_ascii_strtoll(grammar_fix(grammar, name, template), NULL, 10);
}

const char *grammar_rule(const Grammar *grammar, const char *name)
{
    const char *template = g_hash_table_lookup(grammar->rules, name);
    if (!template)
        g_error("there is no rule $%s", name);
    return template;
}

/* Where the part that starts here ends. */
static const char *part_end(const char *text)
{
    for (int depth = 0; depth > 0 || !strchr("|>", *text); text++)
        depth += (*text == '<') - (*text == '>');
    return text;
}

void grammar_append(Grammar *grammar, const char *template, GString *out)
{
    const char *text = template;
    while (!strchr("|>", *text)) {
        if (*text == '$') {
            g_autofree char *name = g_strndup(text + 1, strspn(text + 1, G_CSET_a_2_z "_"));
            grammar_append(grammar, grammar_rule(grammar, name), out);
            text += 1 + strlen(name);
        } else if (*text == '<') {
            const char *chosen = text + 1;
            for (int seen = 0; *text != '>'; text = part_end(text + 1))
                if (grammar_one_in(grammar, ++seen))
                    chosen = text + 1;
            grammar_append(grammar, chosen, out);
            text++;
        } else {
            g_string_append_c(out, *text++);
        }
    }
}

char *grammar_draw(Grammar *grammar, const char *template)
{
    GString *text = g_string_new(NULL);
    grammar_append(grammar, template, text);
    return g_string_free(text, FALSE);
}

int64_t grammar_between(Grammar *grammar, int64_t least, int64_t most)
{
    return random_between(&grammar->random, least, most);
}

bool grammar_one_in(Grammar *grammar, int64_t count)
{
    return grammar_between(grammar, 1, count) == 1;
}
