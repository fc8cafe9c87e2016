libberth_a_SOURCES += \
	src/snapshot/admission.c \
	src/snapshot/bindings.c \
	src/snapshot/codec.c src/snapshot/codec.h \
	src/snapshot/job_indexes.c \
	src/snapshot/members.c \
	src/snapshot/objects.c \
	src/snapshot/pod_groups.c \
	src/snapshot/pods.c \
	src/snapshot/progress.c src/snapshot/progress.h \
	src/snapshot/saved.h \
	src/snapshot/shapes.c src/snapshot/shapes.h \
	src/snapshot/shared.c \
	src/snapshot/snapshot.c src/snapshot/snapshot.h \
	src/snapshot/statuses.c \
	src/snapshot/works.c
