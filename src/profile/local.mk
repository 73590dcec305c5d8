librowboat_a_SOURCES += \
	src/profile/endpoint.c src/profile/endpoint.h
