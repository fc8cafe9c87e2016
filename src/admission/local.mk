libberth_a_SOURCES += \
	src/admission/admission.c src/admission/admission.h \
	src/admission/admission_checks.c src/admission/admission_checks.h \
	src/admission/lifecycle.c src/admission/lifecycle.h \
	src/admission/plan.c src/admission/plan.h \
	src/admission/reservations.c src/admission/reservations.h \
	src/admission/victim_index.c src/admission/victim_index.h \
	src/admission/victims.c src/admission/victims.h
