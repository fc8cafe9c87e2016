#include "fuzz/targets.h"

#include "document/patch.h"
#include "fuzz/simulate.h"
#include "manifest/desk.h"
#include "manifest/fields/fields.h"
#include "manifest/scenario/template.h"
#include "plugins/registry.h"
#include "util/json_writer.h"

static void require(bool holds, Desk *desk, const char *property)
{
    if (!holds)
        g_error("%s\n%s", property, desk ? problems_take_errors(desk->decoder.problems) : "");
}

static void require_json_round_trip(Desk *desk, const Value *value)
{
    g_autofree char *json = value_to_json(value);
    require(value_equal(value, read_json(desk->arena, json)), desk, "JSON reads back the same");
}

typedef struct {
    Desk *desk;
    size_t accepted;
    bool is_too_much; /* to simulate */
} Reading;

static void require_source_to_decode(Desk *desk, const Object *object)
{
    const Object *again = decode_object(&desk->decoder, object_source(desk->arena, object));
    require(again && again->name == object->name && again->annotations == object->annotations &&
                again->labels.at == object->labels.at,
            desk, "a source gives its object again");
}

static void try_document(Value *document, void *context)
{
    Reading *reading = context;
    require_json_round_trip(reading->desk, document);
    reading->is_too_much |= !is_modest(document);
    const Object *object = decode_object(&reading->desk->decoder, document);
    if (!object)
        return;
    reading->accepted++;
    require_source_to_decode(reading->desk, object);
    size_t children = object_has_children(object) ? object_child_count(object) : 0;
    if (children)
        require_source_to_decode(reading->desk,
                                 object_child(reading->desk->decoder.pool, object, children - 1));
}

static size_t fuzz_objects(const char *bytes, size_t size)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_NORMAL);
    g_autoptr(Registry) registry = registry_new();
    desk.decoder.plugins = registry->plugin_infos;
    desk.decoder.keeps_everything = size % 2;
    Reading reading = {.desk = &desk};
    read_documents("in", bytes, size, desk.decoder.problems, try_document, &reading);
    if (reading.accepted && !reading.is_too_much)
        simulate(bytes, size, NULL);
    return reading.accepted;
}

static size_t each_line(const char *text, bool (*try_line)(const char *line))
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    size_t accepted = 0;
    for (char **line = lines; *line; line++)
        accepted += try_line(*line);
    return accepted;
}

static bool try_quantity(const char *text)
{
    Quantity quantity, again;
    if (!quantity_parse(text, &quantity) || quantity < 0)
        return false;
    require(quantity_parse(quantity_text(SYM_MEMORY, quantity).text, &again) && again == quantity,
            NULL, "a quantity's text reads back the same");
    require((quantity_amount(SYM_CPU, quantity) > 0) == (quantity > 0), NULL, "amounts round up");
    return true;
}

static size_t fuzz_quantities(const char *bytes, G_GNUC_UNUSED size_t size)
{
    return each_line(bytes, try_quantity);
}

static bool try_time(const char *text)
{
    Time time, again;
    if (duration_parse(text, &time)) {
        require(duration_parse(duration_text(time).text, &again) && again == time, NULL,
                "a duration's text reads back the same");
        return true;
    }
    if (!timestamp_parse(text, &time))
        return false;
    /* A zone can push a time out of the years that have four digits. */
    require(!timestamp_parse(timestamp_text(time).text, &again) || again == time, NULL,
            "a timestamp's text reads back the same");
    return true;
}

static size_t fuzz_durations(const char *bytes, G_GNUC_UNUSED size_t size)
{
    return each_line(bytes, try_time);
}

/* A map with labels, a selector and a node affinity. */
static size_t fuzz_selectors(const char *bytes, G_GNUC_UNUSED size_t size)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_NORMAL);
    Decoder *decoder = &desk.decoder;
    Value *map = desk_parse(&desk, bytes);
    Labels labels = field_labels(decoder, map, "labels");
    const Selector *selector = field_selector(decoder, map, "selector");
    field_node_affinity(decoder, map, "nodeAffinity");
    if (!selector || fields_error_count(decoder))
        return 0;
    const Selector *with = selector_with(decoder->pool, selector, SYM_ZONE, OPERATOR_IN, SYM_CPU);
    const Selector *without =
        selector_with(decoder->pool, selector, SYM_ZONE, OPERATOR_NOT_IN, SYM_CPU);
    require(selector_matches(selector, labels) ==
                selector_matches(with, labels) + selector_matches(without, labels),
            &desk, "In and NotIn divide what a selector matches");
    return 1;
}

static size_t fuzz_csv(const char *bytes, size_t size)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_NORMAL);
    Template template = template_compile(
        desk.arena,
        desk_parse(
            &desk,
            "{apiVersion: v1, kind: Node, metadata: {name: '${name}', labels: {'${name}': "
            "'${cpu}'}, "
            "annotations: {berth.sim/arrive-at: '${at}'}}, status: {capacity: {cpu: '${cpu}m'}}}"));
    CsvTable table = {.file = "in", .names = template.names, .column_count = template.column_count};
    FILE *file = fmemopen((void *)bytes, size, "r");
    csv_read(&table, file, desk.arena, desk.decoder.problems);
    fclose(file);
    cells_normalize(&table, template.uses, desk.arena, desk.decoder.problems);
    Reading reading = {.desk = &desk};
    /* One row is enough: each is filled by itself, and the decoder has a target of its own. */
    if (table.row_count) {
        const CsvRow *last = &table.rows[table.row_count - 1];
        try_document(template_fill(&template, &table, last, desk.arena), &reading);
    }
    return table.row_count;
}

static void try_on_fleet(Value *command)
{
    g_autofree char *fleet = NULL;
    gsize size;
    require(g_file_get_contents(SOURCE_DIR "/tests/fuzz/fleet.yaml", &fleet, &size, NULL), NULL,
            "the fleet can be read");
    simulate(fleet, size, command);
}

static size_t fuzz_commands(const char *bytes, G_GNUC_UNUSED size_t size)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_NORMAL);
    Value *value = desk_parse(&desk, bytes);
    Command command, again;
    if (!command_decode(&desk.decoder, desk.arena, value, &command, NULL))
        return 0;
    g_autofree char *logged = value_to_json(command_source(desk.arena, &command));
    g_autoptr(GError) error = NULL;
    command_decode(&desk.decoder, desk.arena, read_json(desk.arena, logged), &again, &error);
    require(!error, NULL, error ? error->message : "");
    /* An apply for several members comes back as a batch, and is spliced into an outer one. */
    require(command.type == COMMAND_BATCH ||
                value_equal(command_source(desk.arena, &again), read_json(desk.arena, logged)),
            &desk, "a logged command reads back the same");
    if (is_modest(value))
        try_on_fleet(desk_parse(&desk, bytes));
    return 1;
}

/* A map with a target, a merge patch and a JSON patch. */
static size_t fuzz_patches(const char *bytes, G_GNUC_UNUSED size_t size)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_NORMAL);
    const Value *map = desk_parse(&desk, bytes), *merge = value_get(map, "merge");
    Value *merged =
        patch_merge(desk.arena, value_copy(desk.arena, value_get(map, "target")), merge);
    if (!merged)
        return 0;
    require(value_equal(merged, patch_merge(desk.arena, value_copy(desk.arena, merged), merge)),
            &desk, "a second merge changes nothing");
    const Value *patched = patch_json(desk.arena, merged, value_get(map, "operations"), NULL);
    if (patched)
        require_json_round_trip(&desk, patched);
    return patched != NULL;
}

const FuzzTarget fuzz_targets[FUZZ_TARGET_COUNT] = {
    {"objects", fuzz_objects},
    {"quantities", fuzz_quantities},
    {"durations", fuzz_durations},
    {"selectors", fuzz_selectors},
    {"csv", fuzz_csv},
    {"commands", fuzz_commands},
    {"patches", fuzz_patches},
};
