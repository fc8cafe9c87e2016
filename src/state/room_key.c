#include "state/room_key.h"

RoomKey room_key_of(const NodeRules *rules, Amounts request, Exits exits, FitPoint *point)
{
    RoomKey key = {.rules = {.node_selector = rules->node_selector,
                             .affinity.required = rules->affinity.required,
                             .tolerations = rules->tolerations,
                             .node_name = rules->node_name,
                             .scheduler_name = rules->scheduler_name},
                   .resources = {SYM_PODS},
                   .exits = exits};
    *point = (FitPoint){{1}};
    size_t count = 1;
    FOR_EACH (amount, request) {
        if (amount->resource != SYM_PODS && amount->value > 0 && count < ROOM_RESOURCES) {
            key.resources[count] = amount->resource;
            point->at[count++] = amount->value;
        }
    }
    return key;
}

RoomKey room_key_of_claim(const Shape *requirements, Exits exits, FitPoint *point)
{
    RoomKey key = room_key_of(requirements->rules, requirements->summary_request, exits, point);
    key.rules.scheduler_name = NULL;
    key.judge = JUDGE_ESTIMATOR;
    return key;
}

Amounts room_request_at(const RoomKey *key, const FitPoint *point, bool with_pods, Amount *amounts)
{
    size_t count = 0;
    for (size_t i = with_pods ? 0 : 1; i < ROOM_RESOURCES && key->resources[i]; i++)
        amounts[count++] = (Amount){key->resources[i], point->at[i]};
    return (Amounts){amounts, count};
}

void room_key_drop_rules(RoomKey *key)
{
    key->rules = (NodeRules){.scheduler_name = key->rules.scheduler_name};
    key->judge = JUDGE_NONE;
}
