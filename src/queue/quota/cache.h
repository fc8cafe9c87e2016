/* cache.h - what the files behind quota.h share.
 *
 * Cohorts and ClusterQueues are the quota nodes of trees. A quota node has a resource node for each
 * flavor and resource that is known at or below it. A job that holds quota is charged to resource
 * nodes of its queue; one that waits is in an equivalence class of equal jobs, in the line of its
 * queue. */
#ifndef BERTH_QUEUE_QUOTA_CACHE_H
#define BERTH_QUEUE_QUOTA_CACHE_H
#include "queue/quota/quota.h"

/* Amounts reach INT64_MAX, and what is added must come off again exactly. */
__extension__ typedef __int128 Sum;

typedef struct QuotaNode QuotaNode;
typedef struct EquivalenceClass EquivalenceClass;
typedef struct QuotaJobState JobState;

typedef enum {
    USAGE_CHARGED, /* the most that can be in use, however the plans turn out */
    USAGE_STAYING, /* once all who are leaving or claimed have gone */
    USAGE_COUNT
} Usage;

typedef struct ResourceNode {
    Sym flavor, resource;
    struct ResourceNode *parent;
    QuotaNode *quota_node;
    Sum nominal;
    Sum quota; /* with what its children lend */
    Sum kept;  /* what it does not lend */
    int64_t borrowing_limit, lending_limit;
    Sum usage[USAGE_COUNT];
    Sum overlapped; /* while overlaps are worked out: of what it passes up */
} ResourceNode;

typedef struct {
    ResourceNode *resource_node;
    Sum amount;
} Entry;

typedef struct {
    QuotaNode *root;
    GPtrArray *queues;    /* QuotaNode */
    GPtrArray *stale;     /* JobState: overlaps that it is part of must be worked out again */
    GHashTable *crossing; /* a set of JobState: holders that have claimed in another queue */
    GArray *withheld;     /* Entry: by the blocked heads of this cycle */
    uint64_t version;     /* rises whenever a job might get another answer */
    uint64_t retried;     /* the version at which the parked were last looked through */
    Link awake_link;
    bool reference; /* all overlaps are worked out at every change */
    bool keeps;     /* some quota node has a lending limit */
    bool awake;     /* a cycle may move something */
    bool stirred;   /* a line or a resource node has changed since the last cycle began */
} Tree;

typedef enum { CLASS_IN_LINE, CLASS_PARKED, CLASS_TURNED_DOWN, CLASS_STATE_COUNT } ClassState;

struct QuotaNode {
    Sym name;
    const QuotaSpec *spec;
    QuotaNode *parent;
    Tree *tree;
    GPtrArray *resource_nodes;
    int32_t depth, height;
    bool is_queue;
    bool in_cycle; /* its chain of cohorts never ends, and was cut */

    /* Of a queue. */
    const char *inactive; /* why it admits nothing, or NULL */
    GSequence *holders;   /* QuotaJob, in the order in which they become victims */
    Heap classes[CLASS_STATE_COUNT];
    bool withholds; /* its head did in the last cycle */
};

BEGIN_SHARED
typedef struct {
    QuotaNode *queue;
    const NodeRules *rules;
    const void *request, *required, *likeness;
    int64_t priority;
} ClassKey;
END_SHARED

struct EquivalenceClass {
    ClassKey key;
    Heap members; /* JobState, by `turn` */
    HeapKey turn; /* that of its first member */
    ClassState state;
    uint64_t judged; /* the version of the tree at which it was last tried */
    char *shortage;  /* what quota_explain() found at the version `explained` */
    uint64_t explained;
};

typedef struct {
    ResourceNode *resource_node;
    int64_t amount;
    int64_t unmatched; /* while overlaps are worked out */
} Charge;

struct QuotaJobState {
    QuotaJob *job;
    Link link;
    QuotaNode *queue; /* NULL while it can be in no line, or holds quota of a queue that is gone */

    HeapKey turn;
    EquivalenceClass *equivalence_class;
    Labels offered; /* the flavors of its last offer */

    GSequenceIter *position; /* among its queue's holders */
    Charge *charges;
    size_t charge_count;
    GSList *victims, *claimers; /* QuotaJob */
    GArray *overlaps;           /* Entry: taken off the charged usage for its claims; or NULL */
    bool stale;                 /* in its tree's list */
    bool absent;                /* supposed gone, during a search */
    bool counted[USAGE_COUNT];
    uint64_t named_in; /* the last cycle that has it as a head or a victim */
};

/* From worst to best. */
typedef enum { GRADE_NO_FIT, GRADE_BLOCKED, GRADE_PREEMPT, GRADE_RECLAIM, GRADE_FIT } FlavorGrade;

typedef struct {
    ResourceNode *resource_node;
    int64_t amount;
    bool lacking;
} Demand;
typedef LIST(Demand) Demands;

typedef struct {
    QuotaJob *const *at;
    size_t count;
} Victims;

/* What a job would get as things stand. */
typedef struct {
    FlavorGrade grade; /* with victims, GRADE_PREEMPT */
    int32_t borrow_level;
    Demands demands;
    Victims victims;
} FlavorAssignment;

typedef struct {
    QuotaJob *job; /* NULL once it has lost this cycle */
    QuotaNode *queue;
    HeapKey turn;
    uint64_t version;
    FlavorAssignment assignment;
} Head;

struct Quota {
    Pool *pool;
    bool reference;
    GHashTable *flavors, *checks, *namespaces; /* name to Object */
    GHashTable *local_queues;                  /* a set of Object, by namespace and name */
    GHashTable *queues, *cohorts;              /* name to QuotaNode */
    GPtrArray *quota_nodes, *trees;
    GHashTable *classes; /* a set of EquivalenceClass, by key */
    Links jobs;          /* JobState */
    Links awake;         /* Tree */
    bool has_turned_down;

    uint64_t cycle;
    GArray *heads;            /* Head, of the cycle that runs */
    GHashTable *offers_taken; /* since the last rest, by the order of the job */
    Arena *cycle_arena, *offer_arena, *scratch;
};

/* tree.c */
void trees_build(Quota *quota, ObjectList objects);
void trees_clear(Quota *quota);
ResourceNode *quota_node_resource(const QuotaNode *quota_node, Sym flavor,
                                  Sym resource); /* or NULL */
ResourceNode *quota_node_open_resource(QuotaNode *quota_node, Sym flavor, Sym resource);
QuotaNode *quota_node_common_ancestor(QuotaNode *a, QuotaNode *b); /* of two in one tree */
Tree *common_tree(const QuotaJob *a, const QuotaJob *b);           /* or NULL */
const LocalQueue *local_queue_of(const Quota *quota, const QuotaJob *job);
/* The queue in whose line the job may wait; or NULL, and then `why`, if given, gets the reason. */
QuotaNode *queue_of(const Quota *quota, const QuotaJob *job, GString *why);

/* resource_node.c */
void resource_node_add(ResourceNode *resource_node, Usage usage, Sum amount);
Sum resource_node_free(const ResourceNode *resource_node);
Sum resource_node_most(const ResourceNode *resource_node);
/* The lowest resource node on the way up that holds the amount, or NULL. */
const ResourceNode *resource_node_holding(const ResourceNode *resource_node, Sum amount);
int32_t resource_node_borrow_level(const ResourceNode *resource_node, Sum amount);
bool demands_fit(Demands demands);
/* The lowest quota node, from the queue up, that holds them all; or NULL. */
const QuotaNode *demands_holding(const QuotaNode *queue, Demands demands);

/* ledger.c */
void ledger_enter(Quota *quota, QuotaJob *holder);
void ledger_strike(QuotaJob *holder);
void ledger_leave(QuotaJob *holder);
void ledger_claim(QuotaJob *victim, QuotaJob *holder);
void ledger_unclaim(QuotaJob *victim, QuotaJob *holder);
void ledger_list_claims(QuotaJob *holder); /* in a new tree, once all holders are entered */
void ledger_suppose_absent(QuotaJob *holder, bool absent);
void ledger_suppose_all_absent(Victims victims, bool absent);
void ledger_post(const GArray *entries, int sign); /* Entry: onto the charged usage, or off it */
void ledger_balance(Tree *tree); /* between a change and a reading of USAGE_CHARGED */

/* victims.c */
/* None if no victims would do. */
Victims victims_find(QuotaNode *queue, const QuotaJob *job, Demands demands, Arena *arena);

/* flavors.c: `why`, if given, gets what is short. */
FlavorAssignment assign_flavors(Quota *quota, const QuotaJob *job, Arena *arena, GString *why);
QuotaOffer assignment_offer(Quota *quota, const QuotaJob *job, const FlavorAssignment *assignment);

static inline bool assignment_moves(const FlavorAssignment *assignment)
{
    return assignment->grade > GRADE_BLOCKED;
}

/* lines.c */
GHashTable *classes_new(void);
void line_join(Quota *quota, QuotaJob *job);
void line_quit(Quota *quota, QuotaJob *job);
QuotaJob *line_head(const QuotaNode *queue);  /* whom a cycle would try, or NULL */
QuotaJob *line_first(const QuotaNode *queue); /* parked or not */
QuotaJob *class_first(const EquivalenceClass *equivalence_class);
void class_park(Quota *quota, EquivalenceClass *equivalence_class, ClassState state);
void tree_changed(Quota *quota, Tree *tree);
void tree_refunded(Quota *quota, Tree *tree); /* changed, and the parked are back in line at once */

/* explain.c: adds to a list of reasons, which may be NULL. */
void note_reason(GString *why, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* cycle.c: the job has changed, so heads that are it or count on it lose this cycle. */
void cycle_forget(Quota *quota, const QuotaJob *job);
#endif
