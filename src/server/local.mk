libberth_a_SOURCES += \
	src/server/alarm.c src/server/alarm.h \
	src/server/binding_routes.c \
	src/server/command_routes.c \
	src/server/dashboard_routes.c \
	src/server/event_routes.c \
	src/server/exchange.h \
	src/server/guard.c src/server/guard.h \
	src/server/headroom.c src/server/headroom.h \
	src/server/http/connection.c src/server/http/connection.h \
	src/server/http/host.c src/server/http/host.h \
	src/server/http/listener.c src/server/http/listener.h \
	src/server/http/message.c src/server/http/message.h \
	src/server/http/socket.c src/server/http/socket.h \
	src/server/http/state.h \
	src/server/http/status.c src/server/http/status.h \
	src/server/http/tls.c src/server/http/tls.h \
	src/server/kube/affected.c src/server/kube/affected.h \
	src/server/kube/api.c src/server/kube/api.h \
	src/server/kube/call.c src/server/kube/call.h \
	src/server/kube/change.c src/server/kube/change.h \
	src/server/kube/columns.c src/server/kube/columns.h \
	src/server/kube/delete.c \
	src/server/kube/difference.c src/server/kube/difference.h \
	src/server/kube/discovery.c src/server/kube/discovery.h \
	src/server/kube/filter.c src/server/kube/filter.h \
	src/server/kube/journal.c src/server/kube/journal.h \
	src/server/kube/kubeconfig.c src/server/kube/kubeconfig.h \
	src/server/kube/list_items.c src/server/kube/list_items.h \
	src/server/kube/managers.c src/server/kube/managers.h \
	src/server/kube/object_refs.c src/server/kube/object_refs.h \
	src/server/kube/operators.c src/server/kube/operators.h \
	src/server/kube/pod_tally.c src/server/kube/pod_tally.h \
	src/server/kube/read.c \
	src/server/kube/render.c src/server/kube/render.h \
	src/server/kube/render_autoscaler.c \
	src/server/kube/render_binding.c \
	src/server/kube/render_cron_job.c \
	src/server/kube/render_event.c \
	src/server/kube/render_member.c \
	src/server/kube/render_operator.c \
	src/server/kube/render_pod.c \
	src/server/kube/render_scale.c \
	src/server/kube/render_workload.c \
	src/server/kube/resources.c src/server/kube/resources.h \
	src/server/kube/service.c \
	src/server/kube/table.c src/server/kube/table.h \
	src/server/kube/watch.c \
	src/server/kube/watch_cache.c src/server/kube/watch_cache.h \
	src/server/kube/write.c \
	src/server/queue_index.c src/server/queue_index.h \
	src/server/replay.c src/server/replay.h \
	src/server/reply.c \
	src/server/reply_body.c src/server/reply_body.h \
	src/server/request.c src/server/request.h \
	src/server/restart.c src/server/restart.h \
	src/server/router.c src/server/router.h \
	src/server/server.c src/server/server.h \
	src/server/service.h \
	src/server/simulation.c src/server/simulation.h \
	src/server/slices.c src/server/slices.h \
	src/server/stand_in.c src/server/stand_in.h \
	src/server/status_routes.c \
	src/server/stream.c src/server/stream.h \
	src/server/turn.c src/server/turn.h
