/* quota_books.h - what the files behind quota.h share.
 *
 * Cohorts and ClusterQueues are the branches of trees. A branch has an account for each flavor and
 * resource that is known at or below it. A job that holds quota is charged to accounts of its
 * queue; one that waits is in a party of equal jobs, in the line of its queue. */
#ifndef BERTH_QUEUE_QUOTA_BOOKS_H
#define BERTH_QUEUE_QUOTA_BOOKS_H
#include "queue/quota.h"

/* Amounts reach INT64_MAX, and what is added must come off again exactly. */
__extension__ typedef __int128 Sum;

typedef struct Branch Branch;
typedef struct Party Party;
typedef struct QuotaJobState JobState;

typedef enum {
    USAGE_CHARGED, /* the most that can be in use, however the plans turn out */
    USAGE_STAYING, /* once all who are leaving or claimed have gone */
    USAGE_COUNT
} Usage;

typedef struct Account {
    Sym flavor, resource;
    struct Account *parent;
    Branch *branch;
    Sum nominal;
    Sum quota; /* with what its children lend */
    Sum kept;  /* what it does not lend */
    int64_t borrowing_limit, lending_limit;
    Sum usage[USAGE_COUNT];
    Sum overlapped; /* while overlaps are worked out: of what it passes up */
} Account;

typedef struct {
    Account *account;
    Sum amount;
} Entry;

typedef struct {
    Branch *root;
    GPtrArray *queues;    /* Branch */
    GPtrArray *stale;     /* JobState: overlaps that it is part of must be worked out again */
    GHashTable *crossing; /* a set of JobState: holders that have claimed in another queue */
    GArray *withheld;     /* Entry: by the blocked heads of this cycle */
    uint64_t version;     /* rises whenever a job might get another answer */
    uint64_t retried;     /* the version at which the parked were last looked through */
    Link awake_link;
    bool reference; /* all overlaps are worked out at every change */
    bool keeps;     /* some branch has a lending limit */
    bool awake;     /* a cycle may move something */
    bool stirred;   /* a line or an account has changed since the last cycle began */
} Tree;

typedef enum { PARTY_IN_LINE, PARTY_PARKED, PARTY_TURNED_DOWN, PARTY_STATE_COUNT } PartyState;

struct Branch {
    Sym name;
    const QuotaSpec *spec;
    Branch *parent;
    Tree *tree;
    GPtrArray *accounts;
    int32_t depth, height;
    bool is_queue;
    bool in_cycle; /* its chain of cohorts never ends, and was cut */

    /* Of a queue. */
    const char *inactive; /* why it admits nothing, or NULL */
    GSequence *holders;   /* QuotaJob, in the order in which they become victims */
    Heap parties[PARTY_STATE_COUNT];
    bool withholds; /* its head did in the last cycle */
};

BEGIN_SHARED
typedef struct {
    Branch *queue;
    const NodeRules *rules;
    const void *request, *required, *likeness;
    int64_t priority;
} PartyKey;
END_SHARED

struct Party {
    PartyKey key;
    Heap members; /* JobState, by `turn` */
    HeapKey turn; /* that of its first member */
    PartyState state;
    uint64_t judged; /* the version of the tree at which it was last tried */
    char *shortage;  /* what quota_explain() found at the version `explained` */
    uint64_t explained;
};

typedef struct {
    Account *account;
    int64_t amount;
    int64_t unmatched; /* while overlaps are worked out */
} Charge;

struct QuotaJobState {
    QuotaJob *job;
    Link link;
    Branch *queue; /* NULL while it can be in no line, or holds quota of a queue that is gone */

    HeapKey turn;
    Party *party;
    Labels offered; /* the flavors of its last offer */

    GSequenceIter *seat; /* among its queue's holders */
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
    Account *account;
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
} Nomination;

typedef struct {
    QuotaJob *job; /* NULL once it has lost this cycle */
    Branch *queue;
    HeapKey turn;
    uint64_t version;
    Nomination nomination;
} Head;

struct Quota {
    Pool *pool;
    bool reference;
    GHashTable *flavors, *checks, *namespaces; /* name to Object */
    GHashTable *local_queues;                  /* a set of Object, by namespace and name */
    GHashTable *queues, *cohorts;              /* name to Branch */
    GPtrArray *branches, *trees;
    GHashTable *parties; /* a set of Party, by key */
    Links jobs;          /* JobState */
    Links awake;         /* Tree */
    bool has_turned_down;

    uint64_t cycle;
    GArray *heads;            /* Head, of the cycle that runs */
    GHashTable *offers_taken; /* since the last rest, by the order of the job */
    Arena *cycle_arena, *offer_arena, *scratch;
};

/* quota_tree.c */
void trees_build(Quota *quota, ObjectList objects);
void trees_clear(Quota *quota);
Account *branch_account(const Branch *branch, Sym flavor, Sym resource); /* or NULL */
Account *branch_open_account(Branch *branch, Sym flavor, Sym resource);
Branch *branch_common_ancestor(Branch *a, Branch *b);    /* of two in one tree */
Tree *common_tree(const QuotaJob *a, const QuotaJob *b); /* or NULL */
const LocalQueue *local_queue_of(const Quota *quota, const QuotaJob *job);
/* The queue in whose line the job may wait; or NULL, and then `why`, if given, gets the reason. */
Branch *queue_of(const Quota *quota, const QuotaJob *job, GString *why);

/* quota_account.c */
void account_add(Account *account, Usage usage, Sum amount);
Sum account_free(const Account *account);
Sum account_most(const Account *account);
/* The lowest account on the way up that holds the amount, or NULL. */
const Account *account_holding(const Account *account, Sum amount);
int32_t account_borrow_level(const Account *account, Sum amount);
bool demands_fit(Demands demands);
/* The lowest branch, from the queue up, that holds them all; or NULL. */
const Branch *demands_holding(const Branch *queue, Demands demands);

/* quota_ledger.c */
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

/* quota_victims.c */
/* None if no victims would do. */
Victims victims_find(Branch *queue, const QuotaJob *job, Demands demands, Arena *arena);

/* quota_flavors.c: `why`, if given, gets what is short. */
Nomination nominate(Quota *quota, const QuotaJob *job, Arena *arena, GString *why);
QuotaOffer nomination_offer(Quota *quota, const QuotaJob *job, const Nomination *nomination);

static inline bool nomination_moves(const Nomination *nomination)
{
    return nomination->grade > GRADE_BLOCKED;
}

/* quota_lines.c */
GHashTable *parties_new(void);
void line_join(Quota *quota, QuotaJob *job);
void line_quit(Quota *quota, QuotaJob *job);
QuotaJob *line_head(const Branch *queue);  /* whom a cycle would try, or NULL */
QuotaJob *line_first(const Branch *queue); /* parked or not */
QuotaJob *party_first(const Party *party);
void party_park(Quota *quota, Party *party, PartyState state);
void tree_changed(Quota *quota, Tree *tree);
void tree_refunded(Quota *quota, Tree *tree); /* changed, and the parked are back in line at once */

/* quota_explain.c: adds to a list of reasons, which may be NULL. */
void note_reason(GString *why, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* quota_cycle.c: the job has changed, so heads that are it or count on it lose this cycle. */
void cycle_forget(Quota *quota, const QuotaJob *job);
#endif
