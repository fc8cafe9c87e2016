/* quota_test.c - Kueue's rules that its recordings do not reach, and what berth adds to them. */
#include "queue/quota_desk.h"
#include "testing.h"
#include "util/random.h"

#define OBJECT(version, kind, name, rest)                                                          \
    "---\napiVersion: kueue.x-k8s.io/" version "\nkind: " kind "\nmetadata: {name: " name          \
    "}\n" rest "\n"
#define SPEC(kind, name, spec) OBJECT("v1beta2", kind, name, "spec: {" spec "}")
#define LOCAL(name, more) SPEC("LocalQueue", name, "clusterQueue: " name more)
#define QUEUE(name, spec) SPEC("ClusterQueue", name, "namespaceSelector: {}, " spec) LOCAL(name, "")
#define OLD_QUEUE(name, spec)                                                                      \
    OBJECT("v1beta1", "ClusterQueue", name, "spec: {namespaceSelector: {}, " spec "}")             \
    LOCAL(name, "")
#define MEMBER(name, spec) QUEUE(name, "cohortName: all, " spec)
#define OF(flavor, resource, quota)                                                                \
    "{name: " flavor ", resources: [{name: " resource ", nominalQuota: " quota "}]}"
#define GROUP(resource, flavors) "{coveredResources: [" resource "], flavors: [" flavors "]}"
#define GROUPS(groups) "resourceGroups: [" groups "]"
#define CPU(quota) GROUPS(GROUP("cpu", OF("x", "cpu", quota)))
#define CPUS(x, z) GROUPS(GROUP("cpu", OF("x", "cpu", x) ", " OF("z", "cpu", z)))
#define WITHIN ", preemption: {withinClusterQueue: LowerPriority}"
#define RECLAIM ", preemption: {reclaimWithinCohort: Any}"
#define STRICT ", queueingStrategy: StrictFIFO"
#define FLAVORS                                                                                    \
    SPEC("ResourceFlavor", "x", "") SPEC("ResourceFlavor", "z", "") SPEC("ResourceFlavor", "m", "")
#define BOTH(x, z, memory)                                                                         \
    GROUPS(GROUP("cpu", OF("x", "cpu", x) ", " OF("z", "cpu", z)) ", " GROUP(                      \
        "memory", OF("m", "memory", memory)))
#define TAINT "nodeTaints: [{key: spot, effect: NoSchedule}]"

static const struct story {
    const char *name, *manifests, *script, *holders, *why, *later;
} stories[] = {
    {"more than the most is never waited for", QUEUE("q", CPU("4") WITHIN),
     "a q 0 cpu=4; b q 9 cpu=5", "a@x", .why = "request (5) > maximum capacity (4)"},
    {"the shortfall is named", QUEUE("q", CPU("4")), "a q 0 cpu=3; b q 0 cpu=3", "a@x",
     .why = "b: ClusterQueue q: insufficient unused quota for cpu in flavor x, 2 more needed"},
    {"an uncovered resource never fits", QUEUE("q", CPU("4")), "a q 0 cpu=1,memory=1", "",
     .why = "resource memory unavailable"},
    {"pods count only where covered",
     QUEUE("q", CPU("4")) QUEUE("p", GROUPS(GROUP("pods", OF("z", "pods", "2")))),
     "a q 0 cpu=1,pods=9; b p 0 pods=2; c p 0 pods=1", "a@x b@z", .why = "for pods in flavor z"},
    {"no namespaceSelector matches nothing", SPEC("ClusterQueue", "q", CPU("4")) LOCAL("q", ""),
     "a q 0 cpu=1", "", .why = "namespace default doesn't match"},
    {"an implicit namespace has its name as a label",
     SPEC("ClusterQueue", "q",
          CPU("4") ", namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: default}}")
         LOCAL("q", ""),
     "a q 0 cpu=1", .holders = "a@x"},
    {"missing queues are named", LOCAL("q", ""), "a q 0 cpu=1; b r 0 cpu=1", "",
     .why = "a: ClusterQueue q doesn't exist\nb: LocalQueue default/r doesn't exist"},
    {"a missing flavor stops the queue", QUEUE("q", GROUPS(GROUP("cpu", OF("w", "cpu", "4")))),
     "a q 0 cpu=1", "", .why = "ResourceFlavor w doesn't exist"},
    {"a missing check stops it until it comes",
     QUEUE("q", CPU("4") ", admissionChecksStrategy: {admissionChecks: [{name: c}]}"),
     "a q 0 cpu=1; configure", "a@x", .later = SPEC("AdmissionCheck", "c", "controllerName: c")},
    {"a cycle of cohorts admits nothing",
     SPEC("Cohort", "all", "parentName: top") SPEC("Cohort", "top", "parentName: all")
         MEMBER("q", CPU("4")) QUEUE("r", CPU("4")),
     "a q 0 cpu=1; b r 0 cpu=1", "b@x", .why = "its cohorts form a cycle"},
    {"a stopped queue keeps its holders", QUEUE("q", CPU("4")),
     "a q 0 cpu=1; configure; b q 0 cpu=1", "a@x", "ClusterQueue q is stopped",
     QUEUE("q", CPU("4") ", stopPolicy: Hold")},
    {"a stopped LocalQueue admits nothing", QUEUE("q", CPU("4")) LOCAL("q", ", stopPolicy: Hold"),
     "a q 0 cpu=1", "", .why = "LocalQueue default/q is stopped"},
    {"more quota lets the parked in", QUEUE("q", CPU("4")), "a q 0 cpu=3; b q 0 cpu=3; configure",
     "a@x b@x", .later = QUEUE("q", CPU("6"))},
    {"endless quotas do not overflow", MEMBER("q", CPU("1e30")) MEMBER("r", CPU("1e30")),
     "a q 0 cpu=9223372036854775807; b q 0 cpu=9223372036854775807; c r 0 cpu=1; finish a",
     .holders = "b@x c@x"},

    {"a flavor's taint must be tolerated",
     SPEC("ResourceFlavor", "x", TAINT) QUEUE("q", CPUS("4", "1")),
     "a q 0 cpu=1; b q 0 cpu=1 tolerant; c q 0 cpu=1", "a@z b@x",
     .why = "untolerated taint spot:NoSchedule in flavor x"},
    {"a flavor may tolerate its own taint",
     SPEC("ResourceFlavor", "x", TAINT ", tolerations: [{operator: Exists}]") QUEUE("q", CPU("4")),
     "a q 0 cpu=1", .holders = "a@x"},
    {"a flavor's labels must suit the selector",
     SPEC("ResourceFlavor", "x", "nodeLabels: {type: big}") QUEUE("q", CPUS("4", "4")),
     "a q 0 cpu=1 on=small; b q 0 cpu=1 on=big", .holders = "a@z b@x"},
    {"a required flavor is the only one", QUEUE("q", CPUS("4", "1")),
     "a q 0 cpu=1 only=z; b q 0 cpu=1 only=z", "a@z", .why = "in flavor z, 1 more needed"},
    {"TryNextFlavor walks past borrowing",
     MEMBER("q", CPUS("0", "2") ", flavorFungibility: {whenCanBorrow: TryNextFlavor}")
         MEMBER("r", CPU("4")),
     "a q 0 cpu=2; b q 0 cpu=2", .holders = "a@z b@x"},
    {"MayStopSearch preempts before it looks on",
     QUEUE("q", CPUS("2", "2") WITHIN ", flavorFungibility: {whenCanPreempt: MayStopSearch}"),
     "a q 0 cpu=2; b q 9 cpu=2", .holders = "a@z b@x"},
    {"PreemptionOverBorrowing ranks by borrow level",
     MEMBER(
         "q", CPUS("0", "2") WITHIN
         ", flavorFungibility: {whenCanBorrow: TryNextFlavor, preference: PreemptionOverBorrowing}")
         MEMBER("r", CPU("2")),
     "a q 0 cpu=2; b q 9 cpu=2", .holders = "a@x b@z"},
    {"v1beta1 has its own words",
     OLD_QUEUE("q",
               "cohort: all, admissionChecks: [c], " CPU(
                   "0") ", flavorFungibility: {whenCanBorrow: Borrow, whenCanPreempt: Preempt}")
         MEMBER("r", CPU("2")) SPEC("AdmissionCheck", "c", "controllerName: c"),
     "a q 0 cpu=2", .holders = "a@x"},

    {"each set has its own rules", SPEC("ResourceFlavor", "x", TAINT) QUEUE("q", CPUS("4", "4")),
     "a q 0 cpu=1 + cpu=1 tolerant", .holders = "a@z@x"},
    {"a set is graded on top of the earlier ones", QUEUE("q", CPUS("4", "4")),
     "a q 0 cpu=3 + cpu=2 + cpu=1; b q 0 cpu=3", "a@x@z@x", .why = "flavor z, 1 more needed"},
    {"a set is never split", QUEUE("q", CPUS("4", "4")), "a q 0 cpu=1 + cpu=5", "",
     .why = "couldn't assign flavors to pod set s1: insufficient quota for cpu in flavor x, "
            "previously considered podsets requests (1) + current podset request (5) > maximum"},
    {"each set that is short is named", QUEUE("q", CPU("4")), "a q 0 cpu=4; b q 0 cpu=1 + cpu=2",
     "a@x",
     .why = "pod set s0: insufficient unused quota for cpu in flavor x, 1 more needed; "
            "couldn't assign flavors to pod set s1: insufficient unused quota for cpu in flavor x, "
            "3 more"},
    {"one search finds the victims of all sets", QUEUE("q", CPUS("2", "2") WITHIN),
     "a q 0 cpu=2 slow; b q 0 cpu=2 slow; c q 9 cpu=2 + cpu=2", .holders = "a@x~ b@z~ c@x@z>a>b"},
    {"planning again adds the sets up", QUEUE("q", CPU("4") WITHIN),
     "a q 0 cpu=2 slow; b q 0 cpu=2 slow; c q 9 cpu=2 deferred + cpu=2; evict c",
     .holders = "a@x~ b@x~ c@x@x>a>b"},
    {"each set has its required flavor", QUEUE("q", CPUS("4", "4")),
     "a q 0 cpu=1 only=z + cpu=1 only=x", .holders = "a@z@x"},
    {"a request of 0 gets a flavor where it is covered", QUEUE("q", BOTH("4", "4", "0")),
     "a q 0 cpu=1,memory=0,gpu=0 + gpu=0 + cpu=0", .holders = "a@x+m@@x"},
    {"a request of 0 needs a flavor that suits it",
     SPEC("ResourceFlavor", "m", TAINT) QUEUE("q", BOTH("4", "4", "0")), "a q 0 cpu=1,memory=0", "",
     .why = "untolerated taint spot:NoSchedule in flavor m"},
    {"a request of 0 borrows if its queue does",
     MEMBER("q", CPUS("0", "0") ", flavorFungibility: {whenCanBorrow: TryNextFlavor}")
         MEMBER("r", CPU("4")),
     "a q 0 cpu=0; b q 0 cpu=1; c q 0 cpu=0", .holders = "a@x b@x c@z"},
    {"a small set gives way to a large one", QUEUE("q", CPUS("4", "1")), "a q 0 cpu=1 + cpu=4",
     .holders = "a@z@x"},
    {"that takes a cycle",
     MEMBER("q", CPUS("0", "1")) MEMBER("r", CPU("0")) SPEC("Cohort", "all", CPU("4")),
     "a q 9 cpu=1 + cpu=4 & b r 0 cpu=1", "b@x", .why = "a: "},
    {"an endless walk does not block its line",
     QUEUE("q", GROUPS(GROUP(
                    "cpu", OF("x", "cpu", "4") ", " OF("z", "cpu", "1") ", " OF("m", "cpu", "4")))),
     "a q 0 cpu=1 + cpu=4 + cpu=4 + cpu=4 & b q 0 cpu=1", "b@x", .why = "a: "},
    {"a strict head keeps only what each step of its walk does",
     MEMBER("q", BOTH("2", "2", "2") STRICT) MEMBER("r", BOTH("0", "0", "0")),
     "a q 0 memory=1; b q 0 cpu=2,memory=2; c r 0 cpu=1; d r 0 memory=1", "a@m c@x",
     .why = "d: quota is kept for b"},
    {"sets without room move on together", QUEUE("q", CPUS("9", "9")),
     "a q 0 cpu=1 unfit=x + cpu=1 + cpu=1 + cpu=1 + cpu=1 + cpu=1 + cpu=1 + cpu=1",
     .holders = "a@z@z@z@z@z@z@z@z"},
    {"and then one by one", QUEUE("q", CPUS("9", "9")),
     "a q 0 cpu=1 unfit=x + cpu=1 unfit=z + cpu=1 unfit=x", .holders = "a@z@x@z"},
    {"the parts of one owner go in their order", QUEUE("q", CPU("4")),
     "a q 0 cpu=4; b q 0 cpu=1; c q 0 cpu=3 part; d q 0 cpu=2 part; finish a", "b@x c@x",
     .why = "d: "},

    {"a job gets as many pods as fit", QUEUE("q", CPU("7")), "a q 0 pods=9,cpu=18 min=2",
     .holders = "a@x*3"},
    {"but no fewer than its minimum", QUEUE("q", CPU("7")), "a q 0 pods=9,cpu=18 min=4", "",
     .why = "(7); its minimum count of 4 does not fit either"},
    {"evicting beats shrinking", QUEUE("q", CPU("8") WITHIN),
     "a q 0 cpu=4; b q 9 pods=8,cpu=8 min=1", "b@x", .why = "a: "},
    {"fewer pods have their own flavor and victims", QUEUE("q", CPUS("2", "6") WITHIN),
     "a q 0 cpu=6 slow; b q 9 pods=8,cpu=8 min=1", .holders = "a@z~ b@z*6>a"},
    {"fewer pods may do in the next flavor", QUEUE("q", CPUS("6", "4")),
     "a q 0 pods=8,cpu=8 min=1 unfit=x", .holders = "a@z*4"},
    {"want of room shrinks no job", QUEUE("q", CPUS("8", "4")), "a q 0 pods=8,cpu=8 min=1 unfit=x",
     "", .why = "a: no room"},

    {"a plan is charged the larger of now and after", QUEUE("q", CPU("10") WITHIN),
     "a q 1 cpu=8; b q 9 cpu=6 deferred; c q 1 cpu=3; d q 1 cpu=2", "a@x b@x>a d@x", .why = "c: "},
    {"so is one between queues that keep quota",
     MEMBER("q", CPU("8") RECLAIM) MEMBER("r", CPU("4, lendingLimit: 0")) MEMBER("s", CPU("2")),
     "a r 0 cpu=8; b q 0 cpu=8 deferred; c s 0 cpu=3; d s 0 cpu=2", "a@x b@x>a d@x", .why = "c: "},
    {"two plans share no victim", QUEUE("q", CPU("8") WITHIN),
     "a q 0 cpu=8; b q 9 cpu=2 deferred; c q 9 cpu=2 deferred", "a@x b@x>a", .why = "c: "},
    {"a claimed victim goes with its claimer", QUEUE("q", CPU("8") WITHIN),
     "a q 0 cpu=8; b q 5 cpu=2 deferred; c q 9 cpu=2 deferred", "a@x c@x>a", .why = "b: "},
    {"a second plan reclaims only what is still borrowed",
     MEMBER("q", CPU("4") RECLAIM) MEMBER("r", CPU("4")) MEMBER("s", CPU("0")),
     "a s 5 cpu=2; b r 0 cpu=2; c r 0 cpu=2; d r 0 cpu=2; e q 0 cpu=2 deferred; f q 0 cpu=2 "
     "deferred",
     .holders = "a@x b@x c@x d@x e@x>d f@x>a"},
    {"a leaving victim serves a second plan", QUEUE("q", CPU("10") WITHIN),
     "a q 1 cpu=8 slow; b q 9 cpu=4; c q 0 cpu=2; d q 9 cpu=4; e q 0 cpu=1", "a@x~ b@x>a c@x d@x>a",
     .why = "e: "},
    {"a victim keeps its quota until it has gone", QUEUE("q", CPU("8") WITHIN),
     "a q 1 cpu=8 slow; b q 9 cpu=4; c q 0 cpu=2; exit a", "b@x c@x", .why = "a: "},
    {"planning again spares who is not needed", QUEUE("q", CPU("8") WITHIN),
     "a q 0 cpu=4; b q 1 cpu=4; c q 9 cpu=4 deferred; finish b; evict c", .holders = "a@x c@x"},
    {"planning again may find nothing", QUEUE("q", CPU("8") WITHIN),
     "a q 0 cpu=8; b q 9 cpu=8 deferred; configure; evict b", "a@x", "b: ", QUEUE("q", CPU("8"))},

    {"a queue that comes back charges its holders", QUEUE("q", CPU("4")),
     "a q 0 cpu=3; drop ClusterQueue q; b q 0 cpu=2; configure", "a@x", "1 more needed",
     QUEUE("q", CPU("4"))},
    {"a cohort's quota goes with its object", MEMBER("q", CPU("1")) SPEC("Cohort", "all", CPU("4")),
     "a q 0 cpu=1; drop Cohort all; b q 0 cpu=1", "a@x", .why = "b: "},
    {"a cycle of cohorts ends with one of them",
     MEMBER("q", CPU("4")) SPEC("Cohort", "all", "parentName: up")
         SPEC("Cohort", "up", "parentName: all"),
     "a q 0 cpu=2; drop Cohort up", .holders = "a@x"},
    {"a flavor that goes stops its queues", QUEUE("q", CPU("4")),
     "a q 0 cpu=3; b q 0 cpu=3; drop ResourceFlavor x; finish a", "",
     .why = "ResourceFlavor x doesn't exist"},

    {"a job without room is passed", QUEUE("q", CPU("8")), "a q 0 cpu=1 cramped; b q 0 cpu=1",
     "b@x", .why = "a: no room"},
    {"in a strict line it blocks", QUEUE("q", CPU("8") STRICT), "a q 0 cpu=1 cramped; b q 0 cpu=1",
     "", .why = "b: behind a in StrictFIFO ClusterQueue q"},
    {"until room opens", QUEUE("q", CPU("8") STRICT), "a q 0 cpu=1 cramped; b q 0 cpu=1; room",
     .holders = "a@x b@x"},
    {"a strict head keeps borrowers out", MEMBER("q", CPU("4") STRICT) MEMBER("r", CPU("0")),
     "a q 0 cpu=2; b q 0 cpu=4; c r 0 cpu=1", "a@x",
     .why = "c: quota is kept for b, the head of StrictFIFO ClusterQueue q"},
    {"until it is gone", MEMBER("q", CPU("4") STRICT) MEMBER("r", CPU("0")),
     "a q 0 cpu=2; b q 0 cpu=4; c r 0 cpu=1; finish b", .holders = "a@x c@x"},
};

static void check_story(const struct story *story, bool reference, bool restarts)
{
    g_autofree char *manifests = g_strconcat(FLAVORS, story->manifests, NULL);
    g_autoptr(Desk) desk = desk_new(manifests, story->later, reference);
    assert_string_equal(desk_problems(desk), "");
    g_auto(GStrv) commands = g_strsplit(story->script, "; ", -1);
    for (char **command = commands; *command; command++) {
        desk_run(desk, *command);
        desk_run(desk, restarts ? "restart" : "");
        assert_string_equal(desk_audit(desk), "");
    }
    assert_string_equal(desk_holders(desk), story->holders);
    if (story->why)
        assert_contains(desk_why(desk), story->why);
    else
        assert_string_equal(desk_why(desk), "");
}

static void test_story(void **state)
{
    check_story(*state, false, false);
    check_story(*state, true, false);
    check_story(*state, false, true);
}

static const struct refusal {
    const char *name, *manifests, *message;
} refusals[] = {
    {"a limit without a cohort", QUEUE("q", CPU("4, borrowingLimit: 1")),
     "spec.resourceGroups[0].flavors[0].resources[0].borrowingLimit: must be nil when cohort is"},
    {"a limit without a parent", SPEC("Cohort", "c", CPU("4, lendingLimit: 1")),
     "must be nil when parent is empty"},
    {"a cohort that is no name", QUEUE("q", "cohortName: My Team"),
     "spec.cohortName: Invalid value"},
    {"a parent that is no name", SPEC("Cohort", "c", "parentName: My Team"),
     "spec.parentName: Invalid value"},
    {"lending more than there is", MEMBER("q", CPU("4, lendingLimit: 5")),
     "must be less than or equal to the nominalQuota"},
    {"a negative quota", QUEUE("q", CPU("-4")), "nominalQuota: "},
    {"a resource in two groups",
     QUEUE("q", GROUPS(GROUP("cpu", OF("x", "cpu", "1")) ", " GROUP("cpu", OF("z", "cpu", "1")))),
     "resourceGroups[1].coveredResources[0]: Duplicate value"},
    {"a flavor in two groups",
     QUEUE("q", GROUPS(GROUP("cpu", OF("x", "cpu", "1")) ", " GROUP("pods", OF("x", "pods", "1")))),
     "resourceGroups[1].flavors[0].name: Duplicate value"},
    {"a resource that is not covered", QUEUE("q", GROUPS(GROUP("cpu", OF("x", "pods", "1")))),
     "must match the name in coveredResources"},
    {"a covered resource left out", QUEUE("q", GROUPS(GROUP("cpu, pods", OF("x", "cpu", "1")))),
     "the same number of resources"},
    {"a group without flavors", QUEUE("q", GROUPS(GROUP("cpu", ""))), "at least 1 items"},
    {"a group that is no map", QUEUE("q", GROUPS("7, null")), "resourceGroups[0]: "},
    {"borrowing without reclaiming",
     QUEUE("q", "preemption: {borrowWithinCohort: {policy: LowerPriority}}"),
     "reclaimWithinCohort=Never and borrowWithinCohort.Policy!=Never"},
    {"an old word in v1beta2", QUEUE("q", "flavorFungibility: {whenCanBorrow: Borrow}"),
     "whenCanBorrow: "},
    {"an old field in v1beta2", QUEUE("q", "cohort: all"), "spec.cohort: "},
    {"a preference that cannot apply",
     QUEUE("q", "flavorFungibility: {preference: PreemptionOverBorrowing}"),
     "can only be set when"},
    {"checks given twice",
     OLD_QUEUE("q",
               "admissionChecks: [c], admissionChecksStrategy: {admissionChecks: [{name: c}]}"),
     "but not both"},
    {"a check on a foreign flavor",
     QUEUE("q",
           CPU("1") ", admissionChecksStrategy: {admissionChecks: [{name: c, onFlavors: [w]}]}"),
     "onFlavors: Unsupported value: \"w\""},
    {"a priority class without a value", OBJECT("v1beta2", "WorkloadPriorityClass", "p", ""),
     "value: Required value"},
    {"an unknown preemptionPolicy", SPEC("AdmissionCheck", "c", "preemptionPolicy: Later"),
     "spec.preemptionPolicy: "},
    {"fair sharing", QUEUE("q", "fairSharing: {weight: 2}"), "fair sharing is not simulated"},
    {"topology", SPEC("ResourceFlavor", "x", "nodeLabels: {a: b}, topologyName: racks"),
     "topology-aware scheduling is not simulated"},
};

static void test_refusal(void **state)
{
    const struct refusal *refusal = *state;
    g_autoptr(Desk) desk = desk_new(refusal->manifests, NULL, false);
    assert_contains(desk_problems(desk), refusal->message);
}

static void equal_jobs_are_offered_as_one(void **state)
{
    (void)state;
    g_autoptr(Desk) desk = desk_new(FLAVORS QUEUE("q", CPU("8")), NULL, false);
    desk_run(desk, "a q 0 cpu=1");
    for (int i = 0; i < 1000; i++)
        desk_run(desk, "b q 0 cpu=1 cramped");
    desk_run(desk, "finish a");
    assert_int_equal(desk_offers(desk), 3);
}

static void each_part_may_take_its_offers(void **state)
{
    (void)state;
    g_autoptr(Desk) desk = desk_new(FLAVORS QUEUE("q", CPU("100")), NULL, false);
    g_autoptr(GString) script = g_string_new("a q 0 cpu=1");
    for (int i = 1; i < 100; i++)
        g_string_append(script, " & a q 0 cpu=1 part");
    desk_run(desk, script->str);
    assert_string_equal(desk_why(desk), "");
}

static void jobs_without_room_get_no_offers(void **state)
{
    (void)state;
    g_autoptr(Desk) desk = desk_new(FLAVORS QUEUE("q", CPU("1000")), NULL, false);
    desk_run(desk, "room 1");
    for (int cores = 100; cores > 1; cores--) {
        g_autofree char *job =
            g_strdup_printf("j%d q 0 %scpu=%d,pods=1%s", cores, cores % 2 ? "cpu=1,pods=1 + " : "",
                            cores, cores % 3 ? "" : " + cpu=1,pods=1");
        desk_run(desk, job);
    }
    size_t before = desk_offers(desk);
    desk_run(desk, "room 2");
    assert_string_equal(desk_holders(desk), "j2@x");
    assert_in_range(desk_offers(desk) - before, 1, 3);
}

enum { QUEUES = 4, COHORTS = 3, BACKLOGS = 100, STEPS = 300 };

#define DRAW(random, count) ((int)random_between(random, 0, (count)-1))
#define ONE_OF(random, ...)                                                                        \
    ((const char *[]){__VA_ARGS__})[DRAW(random, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

static void write_flavor(GString *text, Random *random, const char *flavor, const char *resource,
                         int most)
{
    int nominal = 2 + DRAW(random, most);
    g_string_append_printf(text, OF("%s", "%s", "%d%s") ", ", flavor, resource, nominal,
                           ONE_OF(random, "", "", "", ", borrowingLimit: 3", ", lendingLimit: 2"));
}

static void write_groups(GString *text, Random *random)
{
    g_string_append(text, "resourceGroups: [{coveredResources: [cpu], flavors: [");
    write_flavor(text, random, "x", "cpu", 30);
    if (DRAW(random, 2))
        write_flavor(text, random, "z", "cpu", 10);
    if (DRAW(random, 4) == 0)
        write_flavor(text, random, "w", "cpu", 10);
    g_string_append(text, "]}, {coveredResources: [memory], flavors: [");
    write_flavor(text, random, "m", "memory", 60);
    if (DRAW(random, 4) == 0)
        write_flavor(text, random, "o", "memory", 20);
    g_string_append(text, "]}]");
}

static void write_queue(GString *text, Random *random, int queue)
{
    g_autoptr(GString) spec = g_string_new(NULL);
    write_groups(spec, random);
    g_string_append_printf(spec, ", cohortName: c%d", DRAW(random, COHORTS));
    g_string_append(spec, DRAW(random, 6) ? "" : STRICT);
    g_string_append(spec,
                    DRAW(random, 4) ? "" : ", flavorFungibility: {whenCanPreempt: MayStopSearch}");
    g_string_append_printf(spec, ", preemption: {withinClusterQueue: %s",
                           ONE_OF(random, "Never", "LowerPriority", "LowerOrNewerEqualPriority"));
    g_string_append_printf(spec, ", reclaimWithinCohort: %s}",
                           ONE_OF(random, "Never", "LowerPriority", "Any", "Any",
                                  "Any, borrowWithinCohort: {policy: LowerPriority}"));
    g_string_append_printf(text, QUEUE("q%d", "%s"), queue, spec->str, queue, queue);
}

static void write_cohort(GString *text, Random *random, int cohort, int parent)
{
    g_autoptr(GString) groups = g_string_new(NULL);
    if (DRAW(random, 2))
        write_groups(groups, random);
    g_string_append_printf(text, SPEC("Cohort", "c%d", "parentName: c%d, %s"), cohort, parent,
                           groups->str);
}

static void write_set(GString *text, Random *random, int pods, int largest)
{
    g_string_append_printf(text, " pods=%d,cpu=%d", pods, pods * (1 + DRAW(random, largest)));
    g_string_append_printf(text, ",memory=%d", pods * DRAW(random, largest + 1));
    g_string_append(text, ONE_OF(random, "", "", "", " tolerant", " only=z", " unfit=x"));
}

static void write_job(GString *text, Random *random, int job)
{
    int kind = DRAW(random, 6);
    g_string_append_printf(text, "j%d q%d", job, DRAW(random, QUEUES));
    g_string_append_printf(text, " %d", DRAW(random, 3));
    for (int more = kind < 2 ? 1 + DRAW(random, 4) : 0; more > 0; more--) {
        write_set(text, random, DRAW(random, 3), 3);
        g_string_append(text, " +");
    }
    write_set(text, random, (kind == 2 ? 4 : 1) + DRAW(random, 2), 5);
    if (kind == 2)
        g_string_append_printf(text, " min=%d", 1 + DRAW(random, 3));
    g_string_append(text, ONE_OF(random, "", "", "", " slow", " slow", " deferred"));
}

/* Writes a command, or else manifests. */
static void write_step(GString *command, GString *manifests, Random *random, int *jobs)
{
    int kind = DRAW(random, 100), queue = DRAW(random, QUEUES), cohort = DRAW(random, COHORTS);
    int job = *jobs ? DRAW(random, *jobs) : 0;
    if (kind < 45 || *jobs == 0)
        write_job(command, random, (*jobs)++);
    else if (kind < 90)
        g_string_printf(command, "%s j%d", ONE_OF(random, "finish", "exit", "exit", "evict"), job);
    else if (kind < 96)
        g_string_printf(command, "room %d", 1 + DRAW(random, 8));
    else if (kind < 98)
        write_queue(manifests, random, queue);
    else if (kind < 99)
        write_cohort(manifests, random, cohort, DRAW(random, COHORTS + 2));
    else
        g_string_printf(command, "drop Cohort c%d", cohort);
}

static void check_backlog(Random *random)
{
    g_autoptr(GString) manifests =
        g_string_new(FLAVORS SPEC("ResourceFlavor", "w", TAINT) SPEC("ResourceFlavor", "o", ""));
    g_autoptr(GString) command = g_string_new(NULL);
    for (int queue = 0; queue < QUEUES; queue++)
        write_queue(manifests, random, queue);
    for (int cohort = 1; cohort < COHORTS; cohort++)
        write_cohort(manifests, random, cohort, DRAW(random, cohort));
    g_autoptr(Desk) fast = desk_new(NULL, NULL, false);
    g_autoptr(Desk) reference = desk_new(NULL, NULL, true);
    for (int step = 0, jobs = 0; step < STEPS; step++) {
        desk_apply(fast, manifests->str);
        desk_apply(reference, manifests->str);
        desk_run(fast, command->len ? command->str : "room 5");
        desk_run(reference, command->len ? command->str : "room 5");
        assert_string_equal(desk_history(fast), desk_history(reference));
        write_step(g_string_truncate(command, 0), g_string_truncate(manifests, 0), random, &jobs);
    }
    assert_string_equal(desk_problems(fast), "");
    assert_string_equal(desk_holders(fast), desk_holders(reference));

    /* Trees that have followed each change must say what new ones do. */
    desk_run(reference, "restart");
    assert_string_equal(desk_audit(fast), desk_audit(reference));
    assert_string_equal(desk_why(fast), desk_why(reference));
}

static void backlogs_are_admitted_as_in_the_reference(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= BACKLOGS; seed++)
        check_backlog(&(Random){seed});
}

static void the_audit_finds_an_overdraft(void **state)
{
    (void)state;
    g_autoptr(Desk) desk = desk_new(FLAVORS QUEUE("q", CPU("8")), QUEUE("q", CPU("5")), false);
    desk_run(desk, "a q 0 cpu=8; configure");
    assert_contains(desk_audit(desk), "cpu of flavor x in q: 3000");
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, stories, test_story);
    ADD_ROWS(tests, refusals, test_refusal);
    ADD_TEST(tests, equal_jobs_are_offered_as_one);
    ADD_TEST(tests, each_part_may_take_its_offers);
    ADD_TEST(tests, jobs_without_room_get_no_offers);
    ADD_TEST(tests, backlogs_are_admitted_as_in_the_reference);
    ADD_TEST(tests, the_audit_finds_an_overdraft);
    return tests_run(tests);
}
