/* tables.c - what the tables have in common. */
#include "report/tables.h"

enum { MOST_NAMES = 6 };

Tone binding_state_tone(BindingState state)
{
    switch (state) {
    case BINDING_RUNNING:
        return TONE_GOOD;
    case BINDING_FINISHED:
        return TONE_FAINT;
    case BINDING_UNMATCHED:
    case BINDING_REJECTED:
    case BINDING_FAILED:
        return TONE_BAD;
    default:
        return TONE_WAITING;
    }
}

size_t page_fold(const Page *page, size_t count, size_t most)
{
    return page->unfolded || count <= most + most / 2 ? count : most;
}

char *join_texts(const Page *page, Texts texts)
{
    GString *joined = g_string_new(NULL);
    size_t shown = page_fold(page, texts.count, MOST_NAMES);
    for (size_t i = 0; i < shown; i++)
        phrase_add(joined, "%s", texts.at[i]);
    if (shown < texts.count)
        g_string_append_printf(joined, " and %s more", count_text(texts.count - shown).text);
    return g_string_free(joined, FALSE);
}
