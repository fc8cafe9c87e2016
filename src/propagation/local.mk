libberth_a_SOURCES += \
	src/propagation/amendment.c src/propagation/amendment.h \
	src/propagation/application_failover.c src/propagation/application_failover.h \
	src/propagation/bottleneck.c src/propagation/bottleneck.h \
	src/propagation/demand.c src/propagation/demand.h \
	src/propagation/dispatch.c src/propagation/dispatch.h \
	src/propagation/failover.c src/propagation/failover.h \
	src/propagation/pass.c src/propagation/pass.h \
	src/propagation/prospect.c src/propagation/prospect.h \
	src/propagation/rest.c src/propagation/rest.h \
	src/propagation/room.c src/propagation/room.h \
	src/propagation/schedule.c src/propagation/schedule.h \
	src/propagation/trial.c src/propagation/trial.h
