libberth_a_SOURCES += \
	src/propagation/dispatch.c src/propagation/dispatch.h \
	src/propagation/failover.c src/propagation/failover.h \
	src/propagation/pass.c src/propagation/pass.h
