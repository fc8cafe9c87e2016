/* kind.h - a row of the table in manifest/kinds.c. That file names every decoder and so comes last;
 * a decoder that meets the name of another kind looks it up through this header. */
#ifndef BERTH_MANIFEST_FIELDS_KIND_H
#define BERTH_MANIFEST_FIELDS_KIND_H
#include "manifest/fields/context.h"
#include "manifest/fields/names.h"

/* Gets the object with its metadata filled in, which it may amend, and returns its spec. */
typedef const void *KindDecoder(Decoder *decoder, Value *document, Object *object);

enum {
    TRAIT_NAMESPACED = 1 << 0,
    TRAIT_IN_MEMBERS = 1 << 1, /* a member's API serves it, and not only the control plane's */
    TRAIT_SCALABLE = 1 << 2,   /* it has spec.replicas and the scale subresource */
    TRAIT_STATUS = 1 << 3,     /* clients write its status subresource */
    TRAIT_TAUGHT = 1 << 4,     /* by a WorkloadKind, which holds for all versions */
};

/* A kind with a decoder is simulated. One without is only stored if it has a plural, and is
 * otherwise just recognised. */
typedef struct {
    Kind kind;
    const char *name;     /* "Deployment" */
    const char *group;    /* "" for the core group */
    const char *versions; /* separated by spaces, the preferred one first */
    const char *plural;
    const char *short_names; /* separated by spaces */
    unsigned traits;
    NameForm name_form;
    KindDecoder *decode;
    const char *default_name;  /* NULL: a name is required */
    const char *not_simulated; /* the warning for a kind that would change a real result */
} KindInfo;
typedef LIST(KindInfo) KindInfos;

KindInfos kinds_all(void);

/* These find only simulated kinds, and else give NULL. */
const KindInfo *kind_find(const char *api_version, const char *name); /* in any version */
const KindInfo *kind_find_in_any_group(const char *name);
const KindInfo *kind_info(Kind kind, const char *name);
/* `word` is a name, plural or short name in any case, as for kubectl; `group` may be NULL. */
const KindInfo *kind_named(const char *word, const char *group);

Sym kind_guess_plural(Pool *pool, const char *kind_name); /* as kubectl does */
bool kind_is_called(const KindInfo *info, const char *word);

/* Any custom kind counts as KIND_WORKLOAD, since it may have been taught. */
Kind owner_kind(const Owner *owner);

/* Berth neither simulates nor serves it, and its group is a domain. */
bool kind_can_be_taught(const char *api_version, const char *name);

/* Finds a kind that has no decoder. */
const KindInfo *kind_find_unread(const char *api_version, const char *name);

bool kind_has_version(const KindInfo *info,
                      const char *api_version);         /* the group is not compared */
Sym kind_api_version(Pool *pool, const KindInfo *info); /* the preferred one */

#define BERTH_GROUP "berth.sim"
#define DEFINITION_KIND "CustomResourceDefinition"
#define RESOURCE_CLAIMS_WARNING                                                                    \
    "resource claims are not simulated: pods are placed without their devices"

/* A ConfigMap may hold either form of scheduler settings, and a CronJob holds a Job. */
KindDecoder decode_scheduler_config, decode_scheduler_policy, decode_job;
KindDecoder decode_taught;
#endif
