libberth_a_SOURCES += \
	src/controllers/autoscaler.c \
	src/controllers/autoscaling.c src/controllers/autoscaling.h \
	src/controllers/controller.c src/controllers/controller.h \
	src/controllers/cron_job.c \
	src/controllers/cron_job_copies.c src/controllers/cron_job_copies.h \
	src/controllers/cron_job_jobs.c src/controllers/cron_job_jobs.h \
	src/controllers/manager.c src/controllers/manager.h \
	src/controllers/statuses.h \
	src/controllers/ttl_after_finished.c \
	src/controllers/workload_rebalancer.c \
	src/controllers/workload_ref.c
