libberth_a_SOURCES += \
	src/admission/admission_checks.c src/admission/admission_checks.h \
	src/admission/attempt.c src/admission/attempt.h \
	src/admission/candidates.c src/admission/candidates.h \
	src/admission/cluster_queues.c src/admission/cluster_queues.h \
	src/admission/evictions.c src/admission/evictions.h \
	src/admission/grant.c src/admission/grant.h \
	src/admission/lifecycle.c src/admission/lifecycle.h \
	src/admission/part_release.c src/admission/part_release.h \
	src/admission/parts.c src/admission/parts.h \
	src/admission/plan.c src/admission/plan.h \
	src/admission/quota_job.c src/admission/quota_job.h \
	src/admission/request.c src/admission/request.h \
	src/admission/reservations.c src/admission/reservations.h \
	src/admission/room_watch.c src/admission/room_watch.h \
	src/admission/victim_index.c src/admission/victim_index.h \
	src/admission/victims.c src/admission/victims.h \
	src/admission/waking.c src/admission/waking.h
