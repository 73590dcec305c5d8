librowboat_a_SOURCES += \
	src/schema/dialect.h \
	src/schema/sql.c src/schema/sql.h \
	src/schema/step.c src/schema/step.h \
	src/schema/table.c src/schema/table.h \
	src/schema/token.c src/schema/token.h
