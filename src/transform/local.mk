librowboat_a_SOURCES += \
	src/transform/chain.c src/transform/chain.h \
	src/transform/chars.c src/transform/chars.h \
	src/transform/choose.c \
	src/transform/cut.c \
	src/transform/issue.c \
	src/transform/outline.c \
	src/transform/stage.c src/transform/stage.h \
	src/transform/template.c \
	src/transform/tidy.c \
	src/transform/transformer.c src/transform/transformer.h
