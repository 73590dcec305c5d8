# A line `check_PROGRAMS += t/unit/NAME` for each t/unit/NAME.c.
check_PROGRAMS =

# A line `FUZZERS += t/fuzz/NAME` for each t/fuzz/NAME.c.
FUZZERS =

EXTRA_PROGRAMS = $(FUZZERS)
CLEANFILES = $(FUZZERS)

PROVE = ROWBOAT=$(abs_builddir)/rowboat prove --exec '' --timer $(PROVE_FLAGS)
T = $(check_PROGRAMS) $(srcdir)/t/*.t $(srcdir)/t/screen/*.t

check-local: $(check_PROGRAMS)
	$(PROVE) $(T)

# Needs a build with CC=clang and -fsanitize=fuzzer-no-link among its CFLAGS.
FUZZ_FLAGS = -seed=1 -runs=100000
fuzz:
	$(MAKE) $(AM_MAKEFLAGS) AM_LDFLAGS=-fsanitize=fuzzer $(FUZZERS)
	$(srcdir)/t/fuzz/run '$(FUZZ_FLAGS)' $(FUZZERS)

lint: config.h
	cd $(srcdir) && t/lint -std=c11 $(DEFS) -I$(abs_builddir) -D_GNU_SOURCE -Isrc -I. \
		$(DEPS_CFLAGS) $(CLIENT_CFLAGS) $(CURSES_CFLAGS)

.PHONY: fuzz lint
