libberth_a_SOURCES += \
	src/intake/adoption.c src/intake/adoption.h \
	src/intake/affected.c src/intake/affected.h \
	src/intake/assembly.c src/intake/assembly.h \
	src/intake/changes.c src/intake/changes.h \
	src/intake/clusters.c src/intake/clusters.h \
	src/intake/definitions.c src/intake/definitions.h \
	src/intake/inference.c src/intake/inference.h \
	src/intake/intake.c src/intake/intake.h \
	src/intake/lint.c src/intake/lint.h \
	src/intake/load.c src/intake/load.h \
	src/intake/objects.c src/intake/objects.h \
	src/intake/owners.c src/intake/owners.h \
	src/intake/pod_changes.c src/intake/pod_changes.h \
	src/intake/pod_groups.c src/intake/pod_groups.h \
	src/intake/pod_identity.c src/intake/pod_identity.h \
	src/intake/policies.c src/intake/policies.h \
	src/intake/redecode.c src/intake/redecode.h \
	src/intake/refresh.c src/intake/refresh.h \
	src/intake/refresh_bindings.c src/intake/refresh_bindings.h \
	src/intake/revisions.c src/intake/revisions.h \
	src/intake/spec.c src/intake/spec.h \
	src/intake/targets.c src/intake/targets.h \
	src/intake/transaction.c src/intake/transaction.h \
	src/intake/transaction_objects.c \
	src/intake/update_rules.c src/intake/update_rules.h \
	src/intake/validation.c src/intake/validation.h
