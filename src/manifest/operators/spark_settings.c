#include "manifest/operators/spark_settings.h"

#include "manifest/fields/resources.h"
#include "manifest/operators/paths.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_MEMORY = 1024, LEAST_OVERHEAD = 384 }; /* MiB */

Value *spark_property(const SparkRole *role, const char *format)
{
    g_autoptr(GString) name = g_string_new(format);
    g_string_replace(name, "%s", role->name, 1);
    return field_any(role->properties, name->str);
}

static Value *setting(const SparkRole *role, const char *key, const char *property)
{
    Value *field = field_any(role->fields, key);
    return field ? field : spark_property(role, property);
}

/* Properties are strings, whatever they hold. */
static int64_t read_count(Decoder *decoder, const Value *value, int64_t fallback)
{
    gint64 count = fallback;
    if (value && !(value_text(value) &&
                   g_ascii_string_to_signed(value->text, 10, 0, INT32_MAX, &count, NULL)))
        field_invalid(decoder, value, NULL, "must be an integer that is not negative");
    return count;
}

/* As JavaUtils.byteStringAsMb: units are powers of 1024, and a bare number is in MiB. */
static int64_t read_mebibytes(Decoder *decoder, const Value *value, int64_t fallback)
{
    if (!value)
        return fallback;
    g_autofree char *text = g_ascii_strdown(value_text(value) ? value->text : "", -1);
    size_t digits = strspn(text, "0123456789");
    int unit = word_position(text[digits] ? text + digits : "m", "b b k kb m mb g gb t tb p pb");
    double size = ldexp(g_ascii_strtod(text, NULL), 10 * (unit / 2 - 2));
    if (digits > 0 && unit >= 0 && size < 0x1p40)
        return (int64_t)size;
    field_invalid(decoder, value, NULL, "must be a size as Java writes it, such as 512m or 2g");
    return fallback;
}

/* Programs that do not run in the JVM need more beside its heap. */
static double read_overhead_factor(const SparkRole *role)
{
    const Value *given = spark_property(role, "spark.%s.memoryOverheadFactor");
    given = given ? given : field_any(role->application, "memoryOverheadFactor");
    given = given ? given : spark_property(role, "spark.kubernetes.memoryOverheadFactor");
    const char *type = text_at(role->application, "type");
    if (!given)
        return type && word_position(type, "Python R") >= 0 ? 0.4 : 0.1;
    const char *text = value_text(given) ? given->text : "";
    char *end;
    double factor = g_ascii_strtod(text, &end);
    if (factor >= 0 && factor <= 1000 && end != text && *end == '\0')
        return factor;
    field_invalid(role->decoder, given, NULL, "must be a number such as 0.1");
    return 0;
}

static bool is_on(const Value *property)
{
    return value_text(property) && g_ascii_strcasecmp(property->text, "true") == 0;
}

static int64_t executor_extras(const SparkRole *role)
{
    int64_t extras = 0;
    if (is_on(spark_property(role, "spark.memory.offHeap.enabled")))
        extras +=
            read_mebibytes(role->decoder, spark_property(role, "spark.memory.offHeap.size"), 0);
    if (text_is(role->application, "type", "Python"))
        extras +=
            read_mebibytes(role->decoder, spark_property(role, "spark.executor.pyspark.memory"), 0);
    return extras;
}

static int64_t pod_mebibytes(const SparkRole *role)
{
    Decoder *decoder = role->decoder;
    int64_t heap =
        read_mebibytes(decoder, setting(role, "memory", "spark.%s.memory"), DEFAULT_MEMORY);
    int64_t share = (int64_t)(read_overhead_factor(role) * (double)heap);
    int64_t overhead =
        read_mebibytes(decoder, setting(role, "memoryOverhead", "spark.%s.memoryOverhead"),
                       MAX(share, LEAST_OVERHEAD));
    return heap + overhead + (g_str_equal(role->name, "executor") ? executor_extras(role) : 0);
}

static void write_memory(const SparkRole *role, Doc resources)
{
    int64_t request = pod_mebibytes(role);
    int64_t limit = read_mebibytes(role->decoder, field_any(role->fields, "memoryLimit"), request);
    doc_text(resources, "requests.memory",
             arena_printf(resources.arena, "%" G_GINT64_FORMAT "Mi", request));
    doc_text(resources, "limits.memory",
             arena_printf(resources.arena, "%" G_GINT64_FORMAT "Mi", MAX(limit, request)));
}

static void write_cpu(const SparkRole *role, Doc resources)
{
    Decoder *decoder = role->decoder;
    int64_t cores = read_count(decoder, setting(role, "cores", "spark.%s.cores"), 1);
    Quantity request =
        field_quantity(decoder, setting(role, "coreRequest", "spark.kubernetes.%s.request.cores"),
                       NULL, cores * QUANTITY_UNIT);
    Value *given = setting(role, "coreLimit", "spark.kubernetes.%s.limit.cores");
    Quantity limit = field_quantity(decoder, given, NULL, NOT_NAMED);
    doc_text(resources, "requests.cpu", quantity_text(SYM_CPU, request).text);
    if (limit >= request)
        doc_text(resources, "limits.cpu", quantity_text(SYM_CPU, limit).text);
    else if (limit != NOT_NAMED)
        field_invalid(decoder, given, NULL, "must not be less than the cores that are requested");
}

static void write_gpus(const SparkRole *role, Doc resources)
{
    Decoder *decoder = role->decoder;
    Value *gpu = field_map(decoder, role->fields, "gpu");
    const char *vendor = value_text(spark_property(role, "spark.%s.resource.gpu.vendor"));
    const char *name = vendor ? arena_printf(resources.arena, "%s/gpu", vendor) : NULL;
    const Value *amount = spark_property(role, "spark.%s.resource.gpu.amount");
    if (gpu) {
        name = field_required_name(decoder, gpu, "name", NAME_QUALIFIED);
        amount = field_require(decoder, gpu, "quantity");
        fields_known(decoder, gpu, "name quantity");
    }
    int64_t count = read_count(decoder, amount, 0);
    if (name && count > 0)
        value_set(doc_in(resources, "limits").map, name, value_new_integer(resources.arena, count));
}

void spark_write_resources(const SparkRole *role, Doc resources)
{
    write_cpu(role, resources);
    write_memory(role, resources);
    write_gpus(role, resources);
}

bool spark_allocates_dynamically(const SparkRole *executor)
{
    Decoder *decoder = executor->decoder;
    return field_bool(decoder,
                      path_get(decoder, executor->application, "dynamicAllocation.enabled"), NULL,
                      is_on(spark_property(executor, "spark.dynamicAllocation.enabled")));
}

static int64_t read_allocation(const SparkRole *executor, const char *key)
{
    g_autofree char *path = g_strconcat("spark.dynamicAllocation.", key, NULL);
    Value *field = field_any(value_get(executor->application, "dynamicAllocation"), key);
    return read_count(executor->decoder, field ? field : spark_property(executor, path), 0);
}

int64_t spark_initial_executors(const SparkRole *executor)
{
    bool is_dynamic = spark_allocates_dynamically(executor);
    int64_t count = read_count(
        executor->decoder, setting(executor, "instances", "spark.executor.instances"), !is_dynamic);
    if (!is_dynamic)
        return count;
    int64_t initial = read_allocation(executor, "initialExecutors");
    int64_t least = read_allocation(executor, "minExecutors");
    return MAX(count, MAX(initial, least));
}
