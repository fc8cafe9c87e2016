#include "member/reserved_room.h"

#include "state/state.h"

Pod *room_new(Cluster *cluster, Node *node, const Shape *shape, unsigned set, Time since)
{
    Pod *room = g_new(Pod, 1);
    *room = (Pod){.shape = shape,
                  .timer.time = NEVER,
                  .created = since,
                  .started = since,
                  .set = (uint8_t)set,
                  .state = POD_RESERVED};
    cluster_bind(cluster, room, node);
    return room;
}

Pod *room_find(Engine *engine, Cluster *cluster, const Shape *shape, unsigned set)
{
    if (cluster_is_summary_only(cluster))
        return room_new(cluster, NULL, shape, set, engine->now);
    /* Without a work it is a trial, and no extender hears of it. */
    Pod trial = {.shape = shape,
                 .timer.time = NEVER,
                 .created = engine->now,
                 .started = engine->now,
                 .state = POD_RESERVED};
    Node *node = node_scheduler_schedule(member_of(engine, cluster)->scheduler, &trial);
    return node ? room_new(cluster, node, shape, set, engine->now) : NULL;
}

void room_set_work(Pod *room, Work *work)
{
    room->work = work;
}

void room_bind(Pod *room, Reservation *reservation)
{
    room->reservation = reservation;
    cluster_bind(room->work->cluster, room, room->node);
}

void pod_set_reservation(Pod *pod, Reservation *reservation)
{
    cluster_unbind(pod->work->cluster, pod);
    pod->reservation = reservation;
    cluster_bind(pod->work->cluster, pod, pod->node);
}

void pod_mark_awaited(Pod *pod, const Reservation *by)
{
    pod->awaited = true;
    pod->awaited_by_others |= pod->reservation != by;
}
