librowboat_a_SOURCES += \
	src/engine/boundary.c src/engine/boundary.h \
	src/engine/brake.c src/engine/brake.h \
	src/engine/copy.c src/engine/copy.h \
	src/engine/crew.c src/engine/crew.h \
	src/engine/custody.c src/engine/custody.h \
	src/engine/digest.c src/engine/digest.h \
	src/engine/director.c src/engine/director.h \
	src/engine/engine.c src/engine/engine.h \
	src/engine/feed.c src/engine/feed.h \
	src/engine/landing.c src/engine/landing.h \
	src/engine/lane.c src/engine/lane.h \
	src/engine/limit.c src/engine/limit.h \
	src/engine/repair.c src/engine/repair.h \
	src/engine/run.c src/engine/run.h \
	src/engine/snapshot.c src/engine/snapshot.h \
	src/engine/steps.c src/engine/steps.h \
	src/engine/verify.c src/engine/verify.h
