librowboat_a_SOURCES += \
	src/base/batch.c src/base/batch.h \
	src/base/error.c src/base/error.h \
	src/base/list.h \
	src/base/text.c src/base/text.h
