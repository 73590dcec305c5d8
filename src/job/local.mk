librowboat_a_SOURCES += \
	src/job/csv.c src/job/csv.h \
	src/job/json.c src/job/json.h \
	src/job/report.c src/job/report.h \
	src/job/summary.c src/job/summary.h \
	src/job/browse.h \
	src/job/job.h
