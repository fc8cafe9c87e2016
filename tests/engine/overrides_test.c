/* What override policies make of a workload in one member. */
#include "scheduler/fleet_fixture.h"
#include "templates/overrides.h"
#include "testing.h"

#define LABEL(op, value) "overriders: {labelsOverrider: [{operator: " op ", value: {" value "}}]}"
#define IMAGE(fields) "overriders: {imageOverrider: [{" fields "}]}"
#define PATCH(fields) "overriders: {plaintext: [{" fields "}]}"
#define NAMING(name) "resourceSelectors: [{apiVersion: v1, kind: Pod, name: " name "}], "

static const struct row {
    const char *name;
    const char *first, *second; /* the specs of policies a and b */
    const char *want;           /* part of the copy's JSON; NULL if there is to be no copy */
    const char *warning;
    bool second_is_cluster_wide;
} rows[] = {
    {"a label is added", LABEL("add", "a: b"), .want = "{\"tier\":\"web\",\"a\":\"b\"}"},
    {"only one that is there is replaced", LABEL("replace", "a: b, tier: db"),
     .want = "{\"tier\":\"db\"}"},
    {"a label is removed", LABEL("remove", "tier: any, a: b"), .want = "\"labels\":{}"},
    {"an annotation is added",
     "overriders: {annotationsOverrider: [{operator: add, value: {berth.sim/run-for: 5m}}]}",
     .want = "{\"berth.sim/run-for\":\"5m\"}"},
    {"a patch may lean on the defaults",
     PATCH("operator: add, path: /spec/containers/0/resources/requests, value: {cpu: 2}"),
     .want = "{\"requests\":{\"cpu\":2}}"},
    {"a registry is replaced", IMAGE("component: Registry, operator: replace, value: mirror.test"),
     .want = "\"mirror.test/team/app:1\""},
    {"a name with no registry gets one",
     IMAGE("component: Registry, operator: add, value: mirror.test"),
     .want = "\"mirror.test/team/side@sha256:ab\""},
    {"a tag is removed", IMAGE("component: Tag, operator: remove"),
     .want = "\"hub.test:5000/team/app\""},
    {"a predicate picks one image",
     IMAGE("component: Repository, operator: add, value: -arm, predicate: {path: "
           "/spec/containers/1/image}"),
     .want = "\"team/side-arm@sha256:ab\""},
    {"later names win", LABEL("add", "tier: a"), LABEL("add", "tier: b"), .want = "\"tier\":\"b\""},
    {"the more specific wins", NAMING("web") LABEL("add", "tier: a"), LABEL("add", "tier: b"),
     .want = "\"tier\":\"a\""},
    {"the namespaced wins", LABEL("add", "tier: a"), NAMING("web") LABEL("add", "tier: b"),
     "\"tier\":\"a\"", .second_is_cluster_wide = true},
    {"another workload's policy", NAMING("db") LABEL("add", "a: b"), .want = NULL},
    {"another member's rule",
     "overrideRules: [{targetCluster: {exclude: [east]}, " LABEL("add", "a: b") "}]", .want = NULL},
    {"arguments are added, removed and then patched",
     "overriders: {argsOverrider: [{containerName: app, operator: add, value: [a, b]}, "
     "{containerName: app, operator: remove, value: [a]}], "
     "plaintext: [{operator: add, path: /spec/containers/0/args/-, value: c}]}",
     .want = "\"args\":[\"b\",\"c\"]"},
    {"an image that is not there",
     "overriders: {imageOverrider: [{predicate: {path: /spec/containers/2/image}, component: Tag, "
     "operator: remove}]}",
     .warning = "has no image"},
    {"a default of another kind", PATCH("operator: replace, path: /spec/replicas, value: 2"),
     .warning = "does not exist"},
    {"a patch of a default", PATCH("operator: replace, path: /spec/dnsPolicy, value: None"),
     .want = "\"dnsPolicy\":\"None\""},
    {"or below one",
     PATCH("operator: add, path: /spec/containers/1/resources/limits, value: {cpu: 1}"),
     .want = "\"resources\":{\"limits\":{\"cpu\":1}}"},
    {"or of Karmada's annotations", PATCH("operator: add, path: /metadata/annotations/a, value: b"),
     .want = "\"annotations\":{\"a\":\"b\"}"},
    {"but a container has no securityContext by default",
     PATCH("operator: add, path: /spec/containers/0/securityContext/runAsUser, value: 1"),
     .warning = "cannot be applied"},
    {"a patch that fails", PATCH("operator: remove, path: /spec/nodeSelector/a"),
     .warning =
         "OverridePolicy default/a: cannot be applied to Pod default/web, so that is not sent to"},
    {"a result that is invalid", PATCH("operator: replace, path: /spec/containers, value: 3"),
     .warning = "spec.containers"},
};

static const Object *policy_of(TestFleet *fleet, bool cluster_wide, const char *metadata,
                               const char *spec)
{
    g_autofree char *rest = g_strdup_printf("spec: {%s}", spec ? spec : "");
    return test_fleet_object(fleet, cluster_wide ? "ClusterOverridePolicy" : "OverridePolicy",
                             metadata, rest);
}

static void check_row(void **state)
{
    const struct row *row = *state;
    g_autoptr(TestFleet) fleet = test_fleet_new();
    const Object *pod =
        test_fleet_object(fleet, "Pod", "name: web, labels: {tier: web}",
                          "spec: {containers: [{name: app, image: 'hub.test:5000/team/app:1'}, "
                          "{name: side, image: 'team/side@sha256:ab'}]}");
    ObjectRef policies[] = {policy_of(fleet, row->second_is_cluster_wide, "name: b", row->second),
                            policy_of(fleet, false, "name: a", row->first)};
    Overridden result = overrides_apply(&fleet->decoder, (ObjectList){policies, 2}, pod,
                                        test_fleet_add(fleet, "east", ""));
    const Object *copy = result.object;
    assert_int_equal(result.failure != NULL, row->warning != NULL);
    g_autofree char *warnings = problems_take_warnings(fleet->decoder.problems);
    if (row->want)
        assert_contains(copy->source, row->want);
    else
        assert_ptr_equal(copy, pod);
    if (row->warning)
        assert_contains(warnings, row->warning);
    else
        assert_null(warnings);
    assert_int_equal(problems_error_count(fleet->decoder.problems), 0);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, check_row);
    return tests_run(tests);
}
