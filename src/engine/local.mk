libberth_a_SOURCES += \
	src/engine/admission.c src/engine/admission.h \
	src/engine/adoption.c src/engine/adoption.h \
	src/engine/agenda.c src/engine/agenda.h \
	src/engine/agenda_objects.c \
	src/engine/arrivals.c src/engine/arrivals.h \
	src/engine/bindings.c src/engine/bindings.h \
	src/engine/budgets.c src/engine/budgets.h \
	src/engine/capacity.c src/engine/capacity.h \
	src/engine/catalog.c src/engine/catalog.h \
	src/engine/clock.c \
	src/engine/commands.c src/engine/commands.h \
	src/engine/costs.c src/engine/costs.h \
	src/engine/engine.c src/engine/engine.h \
	src/engine/explain.h \
	src/engine/explain_binding.c src/engine/explain_binding.h \
	src/engine/explain_pod.c src/engine/explain_pod.h \
	src/engine/failover.c src/engine/failover.h \
	src/engine/inference.c src/engine/inference.h \
	src/engine/intake.c src/engine/intake.h \
	src/engine/launch.c src/engine/launch.h \
	src/engine/load.c \
	src/engine/lookup.c src/engine/lookup.h \
	src/engine/maker.c src/engine/maker.h \
	src/engine/member_copies.c src/engine/member_copies.h \
	src/engine/members.c src/engine/members.h \
	src/engine/messages.c src/engine/messages.h \
	src/engine/node_agent.c src/engine/node_agent.h \
	src/engine/nodes.c src/engine/nodes.h \
	src/engine/objects.c src/engine/objects.h \
	src/engine/openings.c src/engine/openings.h \
	src/engine/overrides.c src/engine/overrides.h \
	src/engine/owners.c src/engine/owners.h \
	src/engine/placing.c src/engine/placing.h \
	src/engine/plan.c src/engine/plan.h \
	src/engine/pod_messages.c src/engine/pod_messages.h \
	src/engine/pod_source.c src/engine/pod_source.h \
	src/engine/pods.c src/engine/pods.h \
	src/engine/refresh.c src/engine/refresh.h \
	src/engine/removals.c src/engine/removals.h \
	src/engine/reservations.c src/engine/reservations.h \
	src/engine/rollout.c src/engine/rollout.h \
	src/engine/rounds.c src/engine/rounds.h \
	src/engine/saved.h \
	src/engine/saved_bindings.c \
	src/engine/saved_fields.c \
	src/engine/saved_members.c \
	src/engine/saved_objects.c \
	src/engine/saved_pods.c \
	src/engine/saved_reservations.c \
	src/engine/saved_shared.c \
	src/engine/settle.c src/engine/settle.h \
	src/engine/shapes.c src/engine/shapes.h \
	src/engine/shortlist.c src/engine/shortlist.h \
	src/engine/slips.c src/engine/slips.h \
	src/engine/snapshot.c src/engine/snapshot.h \
	src/engine/state.h \
	src/engine/stateful_set.c src/engine/stateful_set.h \
	src/engine/stranded.c \
	src/engine/taint_times.c src/engine/taint_times.h \
	src/engine/templates.c src/engine/templates.h \
	src/engine/tending.c src/engine/tending.h \
	src/engine/trace.c src/engine/trace.h \
	src/engine/unsaved.c src/engine/unsaved.h \
	src/engine/verdicts.c src/engine/verdicts.h \
	src/engine/vetting.c src/engine/vetting.h \
	src/engine/victims.c src/engine/victims.h \
	src/engine/waits.c src/engine/waits.h \
	src/engine/workloads.c src/engine/workloads.h
