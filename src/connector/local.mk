librowboat_a_SOURCES += \
	src/connector/catalog.c src/connector/catalog.h
