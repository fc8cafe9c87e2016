/* resources.h - what is served: berth's kinds, common ones that it only stores, and those that a
 * WorkloadKind or a CustomResourceDefinition declares. */
#ifndef BERTH_SERVER_KUBE_RESOURCES_H
#define BERTH_SERVER_KUBE_RESOURCES_H
#include "engine/engine.h"
#include "manifest/fields/kind.h"

typedef struct OperatorKind OperatorKind;

/* The fields behind a scale subresource. */
typedef struct {
    const char *replicas; /* NULL for a kind that has none */
    const char *status_replicas;
    const char *selector; /* NULL: it is made from spec.selector */
} ScalePaths;

/* One version of one kind. */
typedef struct {
    Kind kind;
    const char *name; /* "Deployment" */
    const char *group, *version, *api_version;
    const char *plural, *singular;
    const char *short_names, *categories; /* separated by spaces */
    const Value *columns;                 /* a definition's additionalPrinterColumns, or NULL */
    const Value *schema;                  /* its openAPIV3Schema, or NULL */
    const OperatorKind *operator_kind;    /* of KIND_WORKLOAD, and else NULL */
    ScalePaths scale;
    bool namespaced;
    bool custom;     /* it is only stored, as its definition says */
    bool has_status; /* as a subresource */
    bool in_members;
} Resource;
typedef LIST(Resource) Resources;

/* The versions of a kind are together, the preferred one first. */
Resources resources_collect(const Engine *engine, Arena *arena);
const Resource *resources_find(Resources resources, const char *api_version, const char *plural);
const Resource *resource_copy(Arena *arena, const Resource *resource); /* without its schema */

/* Whether it is this one of the built-in kinds that are only stored, such as "Event". */
bool resource_is(const Resource *resource, const char *name);
bool resource_holds(const Resource *resource, const Object *object); /* in any version */
const char *resource_title(Arena *arena, const Resource *resource);  /* "deployments.apps" */

/* Why a CustomResourceDefinition declares nothing, as "field.path: what is wrong"; or NULL. */
const char *definition_fault(const Value *definition);
#endif
