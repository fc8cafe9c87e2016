libberth_a_SOURCES += \
	src/engine/clock.c \
	src/engine/commands.c src/engine/commands.h \
	src/engine/engine.c src/engine/engine.h \
	src/engine/foreground.c src/engine/foreground.h \
	src/engine/reconcile.c src/engine/reconcile.h \
	src/engine/settle.c src/engine/settle.h
