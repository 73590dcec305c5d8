librowboat_a_SOURCES += \
	src/transform/chain.h \
	src/transform/transformer.h
