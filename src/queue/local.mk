libberth_a_SOURCES += \
	src/queue/binding_queue.c src/queue/binding_queue.h \
	src/queue/pod_queue.c src/queue/pod_queue.h \
	src/queue/queue.c src/queue/queue.h \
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
