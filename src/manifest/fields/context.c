#include "manifest/fields/context.h"

#include "manifest/fields/decoder_state.h"

DecoderState *decoder_state_new(void)
{
    DecoderState *state = g_new0(DecoderState, 1);
    state->scratch = arena_new();
    state->skipped = g_hash_table_new(NULL, NULL);
    state->plain_keys = g_hash_table_new(NULL, NULL);
    state->foreign_kinds = g_hash_table_new(NULL, NULL);
    state->text = g_string_new(NULL);
    state->written = g_hash_table_new(NULL, NULL);
    state->newly_written = g_ptr_array_new();
    state->series = g_hash_table_new(NULL, NULL);
    state->generated = g_hash_table_new(NULL, NULL);
    state->definitions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    state->taught = g_hash_table_new(NULL, NULL);
    state->foreseen = g_hash_table_new(NULL, NULL);
    state->time_zones = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_time_zone_unref);
    return state;
}

void decoder_clear(Decoder *decoder)
{
    if (!decoder->state)
        return;
    arena_free(decoder->state->scratch);
    g_hash_table_unref(decoder->state->skipped);
    g_hash_table_unref(decoder->state->plain_keys);
    g_hash_table_unref(decoder->state->foreign_kinds);
    g_string_free(decoder->state->text, TRUE);
    g_hash_table_unref(decoder->state->written);
    g_ptr_array_unref(decoder->state->newly_written);
    g_hash_table_unref(decoder->state->series);
    g_hash_table_unref(decoder->state->generated);
    g_hash_table_unref(decoder->state->definitions);
    g_hash_table_unref(decoder->state->taught);
    g_hash_table_unref(decoder->state->foreseen);
    g_hash_table_unref(decoder->state->time_zones);
    g_free(g_steal_pointer(&decoder->state));
}
