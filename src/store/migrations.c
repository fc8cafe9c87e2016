#include "store/migrations.h"

/* clang-format off */
/* A merge patch that states each of three settings which the Scenario at `path` leaves out. */
#define STATED(path, key, fallback) \
    "'" key "', json(coalesce(nullif(body -> '" path ".spec." key "', 'null'), '" fallback "'))"
#define DEFAULTS_OF_1(path) \
    "json_object('spec', json_object(" \
    STATED(path, "estimator", "\"Exact\"") "," \
    STATED(path, "bindingPreemption", "true") "," \
    STATED(path, "failoverAfter", "\"5m\"") "))"

static const char from_1[] =
    /* Those had fixed defaults. The Scenario is the first object, and the last of the seed. */
    "UPDATE objects SET body = json_patch(body, json_object('manifest', "
    DEFAULTS_OF_1("$.manifest") ")) WHERE id = 0 AND json_valid(body);"
    "UPDATE seed SET body = json_patch(body, " DEFAULTS_OF_1("$") ")"
    " WHERE id = (SELECT max(id) FROM seed) AND json_valid(body);"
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
