libberth_a_SOURCES += \
	src/templates/classes.c src/templates/classes.h \
	src/templates/dependents.c src/templates/dependents.h \
	src/templates/member_copy.c src/templates/member_copy.h \
	src/templates/overrides.c src/templates/overrides.h \
	src/templates/shapes.c src/templates/shapes.h \
	src/templates/stored_fields.c src/templates/stored_fields.h
