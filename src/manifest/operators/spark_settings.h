/* spark_settings.h - what a SparkApplication asks for. Each setting is a field, or else a property
 * in `sparkConf`, or else has Spark's default. */
#ifndef BERTH_MANIFEST_OPERATORS_SPARK_SETTINGS_H
#define BERTH_MANIFEST_OPERATORS_SPARK_SETTINGS_H
#include "document/doc.h"
#include "manifest/fields/fields.h"

typedef struct {
    Decoder *decoder;
    Value *application; /* its spec */
    Value *properties;  /* sparkConf, or NULL */
    const char *name;   /* "driver" or "executor" */
    Value *fields;      /* the map of that name */
} SparkRole;

/* The property whose name is `format` with the role's name for any "%s"; or NULL. */
Value *spark_property(const SparkRole *role, const char *format);

/* Writes the requests and limits of the role's own container. */
void spark_write_resources(const SparkRole *role, Doc resources);

bool spark_allocates_dynamically(const SparkRole *executor);
int64_t spark_initial_executors(const SparkRole *executor);
#endif
