/* quota_desk.h - drives quota.h as the engine does, from a script, with no nodes behind it.
 *
 * Commands are separated by "; ", and the books settle after each:
 *   NAME QUEUE PRIORITY SET [+ SET]...   submits a job. A set is RESOURCE=AMOUNT,... [WORD...]
 *       deferred   its victims run on until `evict`       slow   evicted, it leaves only at `exit`
 *       cramped    its offers are turned down             min=COUNT   so few pods will do
 *       part       it has the owner of the job before it
 *     and for just that set:
 *       tolerant   of every taint                         only=FLAVOR   for its cpu
 *       on=VALUE   selects nodes by the label `type`      unfit=FLAVOR  where it finds no room
 *   room [CORES]   there is room for any pod, or without victims for none that is larger
 *   finish NAME | evict NAME | exit NAME | configure | drop KIND NAME | restart
 * Commands that are separated by " & " are all carried out before the books settle. */
#ifndef BERTH_TESTS_QUOTA_DESK_H
#define BERTH_TESTS_QUOTA_DESK_H
#include <glib.h>
#include <stdbool.h>

typedef struct Desk Desk;

/* `later` is added to the manifests by `configure`; of two with one name, the last counts. */
Desk *desk_new(const char *manifests, const char *later, bool reference);
void desk_free(Desk *desk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Desk, desk_free)

const char *desk_problems(Desk *desk); /* errors and warnings of the manifests, or "" */
void desk_apply(Desk *desk, const char *manifests); /* the books do not settle */
void desk_run(Desk *desk, const char *script);

/* Who holds quota, in order of submission: NAME, then @FLAVOR+FLAVOR for each set, "*COUNT" if it
 * has fewer pods than it asked for, "~" if it is leaving, and ">VICTIM" for each claim. */
const char *desk_holders(Desk *desk);
const char *desk_why(Desk *desk); /* "NAME: reason" for each job that waits, a line each */
const char *desk_audit(Desk *desk);
const char *desk_history(const Desk *desk); /* who has taken an offer, in order */
size_t desk_offers(const Desk *desk);       /* so far */
#endif
