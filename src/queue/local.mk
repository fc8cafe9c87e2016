libberth_a_SOURCES += \
	src/queue/checks.c src/queue/checks.h \
	src/queue/pod_line.c src/queue/pod_line.h \
	src/queue/quota.c src/queue/quota.h \
	src/queue/quota_account.c \
	src/queue/quota_books.h \
	src/queue/quota_cycle.c \
	src/queue/quota_explain.c \
	src/queue/quota_flavors.c \
	src/queue/quota_ledger.c \
	src/queue/quota_lines.c \
	src/queue/quota_tree.c \
	src/queue/quota_victims.c \
	src/queue/tenants.c src/queue/tenants.h \
	src/queue/wait_line.c src/queue/wait_line.h
