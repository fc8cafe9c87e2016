libberth_a_SOURCES += \
	src/explain/binding_state.c src/explain/binding_state.h \
	src/explain/capacity.c src/explain/capacity.h \
	src/explain/explain.h \
	src/explain/explain_binding.c src/explain/explain_binding.h \
	src/explain/explain_pod.c src/explain/explain_pod.h \
	src/explain/messages.c src/explain/messages.h \
	src/explain/misfit.c src/explain/misfit.h \
	src/explain/pod_groups.c src/explain/pod_groups.h \
	src/explain/pod_messages.c src/explain/pod_messages.h \
	src/explain/pod_sets.c src/explain/pod_sets.h \
	src/explain/stranded.c \
	src/explain/trace.c src/explain/trace.h \
	src/explain/wholeness.c \
	src/explain/work_done.c src/explain/work_done.h
