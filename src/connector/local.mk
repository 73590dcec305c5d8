librowboat_a_SOURCES += \
	src/connector/mysql/catalog.c src/connector/mysql/catalog.h \
	src/connector/mysql/definition.c \
	src/connector/mysql/grants.c \
	src/connector/mysql/objects.c \
	src/connector/mysql/probe.c \
	src/connector/mysql/survey.c \
	src/connector/catalog.c src/connector/catalog.h \
	src/connector/mysql/client.c src/connector/mysql/client.h \
	src/connector/mysql/connect.c src/connector/mysql/connect.h \
	src/connector/mysql/failure.c src/connector/mysql/failure.h \
	src/connector/mysql/mysql_ops.c src/connector/mysql/mysql_ops.h \
	src/connector/mysql/session.c src/connector/mysql/session.h \
	src/connector/server.c src/connector/connector.h
