EXTENSION = sketches
EXTVERSION = 1.1
DIST = $(EXTENSION)-$(EXTVERSION).0
NEW_TYPES = exphist theta
TYPES = hll bloom cuckoo cms topk tdigest $(NEW_TYPES)

# To build in another directory, run "make -f /path/to/Makefile" there.
override srcdir := $(patsubst %/,%,$(dir $(firstword $(MAKEFILE_LIST))))

MODULE_big = sketches
OBJS = $(patsubst %.c,%.o,$(sort $(shell cd $(srcdir) && find src -name '*.c')))
INSTALL_SQL = sql/sketches--$(EXTVERSION).sql
UPDATE_SQL = sql/sketches--1.0--$(EXTVERSION).sql
DATA = $(shell cd $(srcdir) && ls sql/released/*.sql)
DATA_built = $(INSTALL_SQL) $(UPDATE_SQL)
REGRESS = $(sort $(basename $(notdir $(wildcard $(srcdir)/test/sql/*.sql))))
REGRESS_OPTS = --inputdir=test --load-extension=sketches --encoding=UTF8 --no-locale
REGRESS_PREP = examples/ expected/ test/

# The TAP tests start servers, which takes IPC::Run and a user other than root.  PGXS itself skips
# them if PostgreSQL was built without them.  Naming pg_regress tests runs only those.
ifeq ($(origin REGRESS),file)
TAP_TESTS := $(shell perl -MIPC::Run -e 'print 1 if $$> != 0' 2>/dev/null)
endif
PROVE_TESTS = test/t/*.pl

# Fused multiply-add would make stored bytes depend on the processor.
PG_CFLAGS = -O3 -ffp-contract=off -Wextra -Wno-unused-parameter -Wno-declaration-after-statement
PG_CPPFLAGS = -I$(srcdir)/src -isystem $(includedir_server)
SHLIB_LINK = -lm

# Keeps our calls to ourselves when the extensions hll or tdigest are loaded too.
ifneq ($(shell uname -s),Darwin)
PG_CFLAGS += -fno-semantic-interposition
SHLIB_LINK += -Wl,-Bsymbolic
endif

override with_llvm = no

# These install the packages they lack, so they must work before there is a pg_config.
TASKS = demo psql test test-versions bench accuracy fuzz lint dist deb

ifneq ($(filter-out $(TASKS),$(or $(MAKECMDGOALS),all)),)
PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(or $(PGXS),$(error install PostgreSQL's development files, or set PG_CONFIG))
endif

# VPATH would also find the objects and scripts of an earlier build in the source directory.
override VPATH =
vpath %.c $(srcdir)
vpath %.control $(srcdir)

BUILD_DIRS = $(sort $(dir $(OBJS) $(DATA_built)))

$(BUILD_DIRS):
	mkdir -p $@

# The tests name their files relative to where they run.
$(REGRESS_PREP):
	ln -s $(abspath $(srcdir)/$@) .

$(OBJS): $(srcdir)/Makefile $(shell find $(srcdir)/src -name '*.h') | $(BUILD_DIRS)

$(DATA_built): $(srcdir)/sql/expand.pl $(wildcard $(srcdir)/sql/templates/*) | $(BUILD_DIRS)

INSTALL_PARTS = $(patsubst %,$(srcdir)/sql/%.sql,common $(TYPES))
$(INSTALL_SQL): $(INSTALL_PARTS)
	perl $(srcdir)/sql/expand.pl $(INSTALL_PARTS) > $@

# Types that 1.0 did not have come into the update whole.
UPDATE_PARTS = $(patsubst %,$(srcdir)/sql/%.sql,update $(NEW_TYPES))
$(UPDATE_SQL): $(UPDATE_PARTS)
	perl $(srcdir)/sql/expand.pl $(UPDATE_PARTS) > $@

.DELETE_ON_ERROR:
.PHONY: $(TASKS)
.SILENT: $(TASKS)

demo:
	scripts/require server && scripts/with-server demo/run $${CSV:+"$$CSV"}

psql:
	scripts/require server && scripts/with-server demo/prompt $${CSV:+"$$CSV"}

test:
	scripts/require server tap && scripts/test

test-versions:
	scripts/require server tap && scripts/test 14 15 16 17 18

bench:
	scripts/require server && SERVER_OPTIONS='-c shared_buffers=2GB' scripts/with-server bench/run

accuracy:
	scripts/require server && scripts/with-server bench/accuracy

fuzz:
	scripts/require fuzz && test/fuzz/run $(FUZZ_SECONDS)

lint:
	scripts/require server lint && scripts/lint

dist:
	git archive --prefix=$(DIST)/ --output=$(DIST).tar.gz HEAD && echo $(DIST).tar.gz

deb:
	scripts/require server deb && scripts/deb
