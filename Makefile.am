AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir)/tests $(DEPS_CFLAGS) $(CMOCKA_CFLAGS) \
	-DSOURCE_DIR='"$(abs_srcdir)"'
# Fused multiply-add would change truncated scores.
AM_CFLAGS = -std=c11 -ffp-contract=off -ftree-vectorize -Wall -Wextra -Wpedantic -Wshadow $(WERROR) \
	$(HARDENING_CFLAGS)
AM_LDFLAGS = $(HARDENING_LDFLAGS)
ARFLAGS = cr

noinst_LIBRARIES = libberth.a
libberth_a_SOURCES =
LDADD = libberth.a $(DEPS_LIBS) $(CMOCKA_LIBS)
check_PROGRAMS =
TESTS = $(check_PROGRAMS)
EXTRA_DIST = LICENSE
BUILT_SOURCES =
CLEANFILES =

TEST_EXTENSIONS = .test .py
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
PY_LOG_DRIVER = $(TEST_LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP BERTH='$(abs_builddir)/berth';

include mk/core.am
include mk/reader.am
include mk/decoders.am
include mk/nodes.am
include mk/karmada.am
include mk/kueue.am
include mk/members.am
include mk/cli.am
include mk/server.am
include mk/kubeapi.am
include mk/web.am
include mk/bench.am
include mk/install.am
