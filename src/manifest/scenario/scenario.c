/* scenario.c - the decoder of Scenario: settings, simulated controllers and steps. */
#include "model/scenario.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/referents.h"
#include "manifest/scenario/command.h"

#include <math.h>

static Time read_time_or_never(Decoder *decoder, Value *spec, const char *key, Time fallback)
{
    const char *text = value_text(field_any(spec, key));
    if (text && g_ascii_strcasecmp(text, "never") == 0)
        return NEVER;
    return field_duration(decoder, spec, key, fallback);
}

static Time read_start(Decoder *decoder, Value *spec)
{
    Time date = field_timestamp(decoder, spec, "startsAt");
    if (date != NO_TIME && date < 0)
        field_invalid(decoder, spec, "startsAt", "must not be before 1970");
    return date;
}

static void read_suspend_rule(Decoder *decoder, Value *item, void *out)
{
    SuspendRule *rule = out;
    if (!field_require(decoder, item, NULL) || !field_map(decoder, item, NULL))
        return;
    rule->ns = field_name(decoder, item, "namespace", NAME_DNS_LABEL);
    rule->selector = field_selector(decoder, item, "labelSelector");
    fields_known(decoder, item, "namespace labelSelector");
}

static void read_delay(Decoder *decoder, Value *after, CheckController *controller)
{
    if (!value_is(after, VALUE_MAP)) {
        controller->least_delay = controller->most_delay = field_duration(decoder, after, NULL, 0);
        return;
    }
    field_require(decoder, after, "max");
    controller->least_delay = field_duration(decoder, after, "min", 0);
    controller->most_delay = field_duration(decoder, after, "max", controller->least_delay);
    if (controller->most_delay < controller->least_delay)
        field_invalid(decoder, after, "max", "must not be less than min");
    fields_known(decoder, after, "min max");
}

static double read_chance(Decoder *decoder, Value *outcome, CheckState state)
{
    const Value *value = field_any(outcome, check_state_name(state));
    if (!value)
        return 0;
    double chance = value->type == VALUE_NUMBER ? g_ascii_strtod(value->text, NULL) : -1;
    if (chance < 0 || chance > 1)
        field_invalid(decoder, value, NULL, "must be a number from 0 to 1");
    return chance;
}

static void read_outcome(Decoder *decoder, Value *outcome, CheckController *controller)
{
    const double tolerance = 0.011; /* for three times 0.33 */
    if (!value_is(outcome, VALUE_MAP)) {
        controller->chances[CHECK_READY + field_choice(decoder, outcome, NULL, VERDICT_NAMES, 0)] =
            1;
        return;
    }
    size_t errors = fields_error_count(decoder);
    double sum = 0;
    for (CheckState state = CHECK_READY; state < CHECK_STATE_COUNT; state++)
        sum += controller->chances[state] = read_chance(decoder, outcome, state);
    fields_known(decoder, outcome, VERDICT_NAMES);
    if (fabs(sum - 1) <= tolerance)
        for (CheckState state = CHECK_READY; state < CHECK_STATE_COUNT; state++)
            controller->chances[state] /= sum;
    else if (fields_error_count(decoder) == errors)
        field_error(decoder, outcome, NULL, "the chances add up to %g, and must add up to 1", sum);
}

static void read_controller(Decoder *decoder, Value *item, void *out)
{
    CheckController *controller = out;
    if (!field_require(decoder, item, NULL) || !field_map(decoder, item, NULL))
        return;
    controller->check = field_required_name(decoder, item, "check", NAME_SUBDOMAIN);
    read_delay(decoder, field_any(item, "after"), controller);
    read_outcome(decoder, field_any(item, "outcome"), controller);
    fields_known(decoder, item, "check after outcome");
}

static void read_controllers(Decoder *decoder, Value *list, Scenario *scenario)
{
    size_t errors = fields_error_count(decoder);
    scenario->controllers.at = field_items(decoder, list, sizeof(CheckController), read_controller);
    scenario->controllers.count = list ? list->length : 0;
    const Value *repeat =
        fields_repeat(list, scenario->controllers.at, sizeof(CheckController), sizeof(Sym));
    if (repeat && fields_error_count(decoder) == errors)
        field_invalid(decoder, repeat, "check", "another controller has this check");
}

typedef struct {
    Value *field;
    Command *command;
} StepCommand;

static void read_step_command(Decoder *decoder, void *context)
{
    const StepCommand *step = context;
    command_read(decoder, pool_arena(decoder->pool), step->field, step->command);
}

static void read_step(Decoder *decoder, Value *item, Time earliest, Step *step)
{
    StepCommand command = {command_find(decoder, item, "at refused"), &step->command};
    step->at = field_duration(decoder, item, "at", earliest);
    if (step->at < earliest)
        field_error(decoder, item, "at", "%s is earlier than the step before, which is at %s",
                    duration_text(step->at).text, duration_text(earliest).text);
    step->refused = field_bool(decoder, item, "refused", false);
    if (!command.field)
        return;
    if (step->refused)
        step->invalid = fields_try(decoder, read_step_command, &command);
    else
        read_step_command(decoder, &command);
    if (step->refused && step->command.type == COMMAND_EXPECT)
        field_error(decoder, item, "refused", "an expect is never refused");
}

static void read_steps(Decoder *decoder, Value *list, Scenario *scenario)
{
    if (!list)
        return;
    Step *step = ARENA_NEW(pool_arena(decoder->pool), Step, list->length);
    scenario->steps.at = step;
    scenario->steps.count = list->length;
    Time earliest = 0;
    Lessons *outer =
        definitions_begin_reading(decoder); /* what a step defines holds from then on */
    Referents *referents = referents_lend(decoder, NULL); /* steps may bring or change them */
    VALUE_FOR_EACH (item, list) {
        read_step(decoder, item, earliest, step);
        earliest = step++->at;
    }
    referents_lend(decoder, referents);
    definitions_end_reading(decoder, outer);
}

static Preemptors read_preemptors(Decoder *decoder, Value *spec)
{
    if (!field_any(spec, "bindingPreemption"))
        return PREEMPTORS_ANNOTATED;
    return field_bool(decoder, spec, "bindingPreemption", true) ? PREEMPTORS_ALL : PREEMPTORS_NONE;
}

static void read_settings(Decoder *decoder, Value *spec, Scenario *scenario)
{
    scenario->seed = (uint64_t)field_integer(decoder, spec, "seed", 0, INT64_MAX, 0);
    scenario->until = read_time_or_never(decoder, spec, "until", NEVER);
    scenario->estimator = field_choice(decoder, spec, "estimator", ESTIMATOR_NAMES, 0);
    scenario->states_estimator = field_any(spec, "estimator") != NULL;
    scenario->preemptors = read_preemptors(decoder, spec);
    scenario->failover_after = read_time_or_never(decoder, spec, "failoverAfter", NO_TIME);
    scenario->preemption_timing =
        field_choice(decoder, spec, "preemptionTiming", "PerCheck Eager Deferred", 0);
    Time timeout = read_time_or_never(decoder, spec, "checkTimeout", 0);
    scenario->check_timeout = timeout == NEVER ? 0 : timeout;

    Value *retry = field_map(decoder, spec, "checkRetry");
    scenario->retry_delay = field_duration(decoder, retry, "delay", MINUTE);
    scenario->retry_limit = (int32_t)field_integer(decoder, retry, "limit", 0, INT32_MAX, 10);
    fields_known(decoder, retry, "delay limit");
}

const void *decode_scenario(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    Scenario *scenario = ARENA_NEW(pool_arena(decoder->pool), Scenario, 1);
    Value *spec = field_map(decoder, document, "spec");
    read_settings(decoder, spec, scenario);
    scenario->starts_at = read_start(decoder, spec);

    Value *rules = field_list(decoder, spec, "suspend");
    scenario->suspend.at = field_items(decoder, rules, sizeof(SuspendRule), read_suspend_rule);
    scenario->suspend.count = rules ? rules->length : 0;
    read_controllers(decoder, field_list(decoder, spec, "controllers"), scenario);
    read_steps(decoder, field_list(decoder, spec, "steps"), scenario);

    fields_known(decoder, spec,
                 "include seed until estimator bindingPreemption failoverAfter preemptionTiming "
                 "checkTimeout checkRetry suspend controllers steps startsAt");
    fields_known(decoder, document, "apiVersion kind metadata spec");
    return scenario;
}
