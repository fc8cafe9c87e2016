/* decoder_tests.h - the parts of the decoder's tests, and a decoder to try them on. */
#ifndef BERTH_TESTS_DECODER_TESTS_H
#define BERTH_TESTS_DECODER_TESTS_H
#include "manifest/decoder.h"
#include "testing.h"

#define OBJECT(version, kind, metadata, rest)                                                      \
    "{apiVersion: " version ", kind: " kind ", metadata: {name: a, " metadata "}, " rest "}"
#define CONTAINER(fields) "{name: main, image: app, " fields "}"
#define SPEC(container, spec) "spec: {containers: [" CONTAINER(container) "], " spec "}"
#define POD_WITH(metadata, container, spec) OBJECT("v1", "Pod", metadata, SPEC(container, spec))
#define POD(spec) POD_WITH("", "", spec)
#define NEEDS(resources) POD_WITH("", "resources: {" resources "}", "")
#define NOTED(annotations) POD_WITH("annotations: {" annotations "}", "", "")
#define TEMPLATE(spec) "template: {metadata: {labels: {app: a}}, " SPEC("", spec) "}"
#define OWNER(kind, fields, spec)                                                                  \
    OBJECT("apps/v1", kind, "",                                                                    \
           "spec: {selector: {matchLabels: {app: a}}, " TEMPLATE(spec) ", " fields "}")
#define JOB(fields, spec)                                                                          \
    OBJECT("batch/v1", "Job", "", "spec: {" TEMPLATE("restartPolicy: Never, " spec) ", " fields "}")
#define NODE(fields) OBJECT("v1", "Node", "", fields)
#define NODE_POOL(fields) OBJECT("berth.sim/v1", "NodePool", "", "spec: {" fields "}")
#define LIMITS(items) OBJECT("v1", "LimitRange", "", "spec: {limits: [" items "]}")
#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED "preferredDuringSchedulingIgnoredDuringExecution"
#define NODE_TERM(term)                                                                            \
    "affinity: {nodeAffinity: {" REQUIRED ": {nodeSelectorTerms: [{" term "}]}}}"

typedef struct {
    Decoder decoder;
    Arena *arena;
} Bench;

Bench *bench_new(void);
void bench_free(Bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

Value *bench_read(Bench *bench, const char *yaml);
const Object *bench_decode(Bench *bench, Value *document); /* fails the test if it is invalid */
const Object *bench_object(Bench *bench, const char *yaml);

void add_quantity_tests(GArray *tests);
void add_validation_tests(GArray *tests);
void add_admission_tests(GArray *tests);
void add_object_tests(GArray *tests);
#endif
