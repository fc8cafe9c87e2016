libberth_a_SOURCES += \
	src/queue/checks.c src/queue/checks.h \
	src/queue/pod_line.c src/queue/pod_line.h \
	src/queue/tenants.c src/queue/tenants.h \
	src/queue/wait_line.c src/queue/wait_line.h \
	src/queue/quota/cache.h \
	src/queue/quota/cycle.c \
	src/queue/quota/explain.c \
	src/queue/quota/flavors.c \
	src/queue/quota/ledger.c \
	src/queue/quota/lines.c \
	src/queue/quota/quota.c src/queue/quota/quota.h \
	src/queue/quota/resource_node.c \
	src/queue/quota/tree.c \
	src/queue/quota/victims.c
