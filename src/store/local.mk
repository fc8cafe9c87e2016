libberth_a_SOURCES += \
	src/store/database.c src/store/database.h \
	src/store/logs.c \
	src/store/migrations.c src/store/migrations.h \
	src/store/records.c \
	src/store/store.c src/store/store.h \
	src/store/tables.h \
	src/store/versions.c src/store/versions.h \
	src/store/wal.c src/store/wal.h
