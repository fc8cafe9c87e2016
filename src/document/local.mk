libberth_a_SOURCES += \
	src/document/doc.c src/document/doc.h \
	src/document/limits.h \
	src/document/patch.c src/document/patch.h \
	src/document/reader.c src/document/reader.h \
	src/document/strategic.c src/document/strategic.h \
	src/document/text/builder.c src/document/text/builder.h \
	src/document/text/json.c \
	src/document/text/limits.h \
	src/document/text/parsers.h \
	src/document/text/splitter.c src/document/text/splitter.h \
	src/document/text/spool.c src/document/text/spool.h \
	src/document/text/stream.c src/document/text/stream.h \
	src/document/text/yaml.c \
	src/document/text/yaml_events.c src/document/text/yaml_events.h \
	src/document/text/yaml_scalar.c src/document/text/yaml_scalar.h \
	src/document/three_way.c src/document/three_way.h \
	src/document/words.c src/document/words.h
