librowboat_a_SOURCES += \
	src/transform/chain.h
