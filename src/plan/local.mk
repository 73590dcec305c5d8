librowboat_a_SOURCES += \
	src/plan/finding.c src/plan/plan.h
