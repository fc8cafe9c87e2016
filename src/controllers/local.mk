libberth_a_SOURCES += \
	src/controllers/controller.h \
	src/controllers/manager.c src/controllers/manager.h \
	src/controllers/ttl_after_finished.c
