#include "store/migrations.h"

/* clang-format off */
/* Arguments for json_set(): in the `spec` of the manifest at `path`, the value where there is none.
 */
#define STATED(path, field, value)                                                                 \
    ", '" path ".spec" field "', json(coalesce(nullif(body -> '" path ".spec" field "', 'null'), '" \
    value "'))"
#define STATE_DEFAULTS_OF_1(table, path, row)                                                      \
    "UPDATE " table " SET body = json_set(body" STATED(path, "", "{}")                             \
        STATED(path, ".estimator", "\"Exact\"") STATED(path, ".bindingPreemption", "true")         \
            STATED(path, ".failoverAfter", "\"5m\"") ") WHERE id = " row " AND json_valid(body);"

static const char from_1[] =
    /* Three settings had fixed defaults, which a Scenario of format 1 need not state. */
    STATE_DEFAULTS_OF_1("objects", "$.manifest", "0")
    STATE_DEFAULTS_OF_1("seed", "$", "(SELECT max(id) FROM seed)")
    /* A binding had one back-off, for one member or for all. Now each member has its own, and
     * whether a binding is rolling follows from its pods. */
    "UPDATE binding_versions SET body = json_set("
    "  json_remove(body, '$.rolling', '$.replaceAt', '$.backsOffIn', '$.refusals', "
    "'$.lastRefusal'),"
    "  '$.shares', json(("
    "    SELECT json_group_array(json(iif("
    "      coalesce(body ->> 'backsOffIn' = value ->> 'cluster', TRUE),"
    "      json_patch(value, json_object('replaceAt', body -> 'replaceAt',"
    "        'refusals', body -> 'refusals', 'lastRefusal', body -> 'lastRefusal')),"
    "      value)))"
    "    FROM json_each(body, '$.shares'))))"
    " WHERE iif(json_valid(body), coalesce(body -> 'rolling', body -> 'lastRefusal'), NULL) NOT "
    "NULL";
/* clang-format on */

const char *migration_from(int64_t format)
{
    static const char *const migrations[] = {[1] = from_1};
    return migrations[format];
}
