libberth_a_SOURCES += \
	src/report/binding_explanation.c \
	src/report/binding_table.c \
	src/report/cluster_table.c \
	src/report/curve.c src/report/curve.h \
	src/report/event_json.c \
	src/report/expect.c src/report/expect.h \
	src/report/explain_json.c \
	src/report/html_report.c src/report/html_report.h \
	src/report/junit.c src/report/junit.h \
	src/report/listing.c src/report/listing.h \
	src/report/name_order.c src/report/name_order.h \
	src/report/page.c src/report/page.h \
	src/report/pod_explanation.c \
	src/report/result_json.c src/report/result_json.h \
	src/report/result_table.c \
	src/report/tables.c src/report/tables.h \
	src/report/usage.c src/report/usage.h \
	src/report/web_page.c src/report/web_page.h
