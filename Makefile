EXTENSION = sketches
EXTVERSION = 1.0
TYPES = hll bloom cuckoo cms topk tdigest

MODULE_big = sketches
OBJS = $(patsubst $(srcdir)/%.c,%.o,$(sort $(wildcard $(srcdir)/src/*/*.c)))
DATA_built = sql/sketches--$(EXTVERSION).sql
REGRESS = $(sort $(basename $(notdir $(wildcard $(srcdir)/test/sql/*.sql))))
REGRESS_OPTS = --inputdir=$(srcdir)/test --load-extension=sketches --encoding=UTF8 --no-locale

# Fused multiply-add would make stored bytes depend on the processor.
PG_CFLAGS = -O3 -ffp-contract=off -Wextra -Wno-unused-parameter -Wno-declaration-after-statement
PG_CPPFLAGS = -I$(srcdir)/src
SHLIB_LINK = -lm

# Keeps our calls to ourselves when the extensions hll or tdigest are loaded too.
ifneq ($(shell uname -s),Darwin)
PG_CFLAGS += -fno-semantic-interposition
SHLIB_LINK += -Wl,-Bsymbolic
endif

override with_llvm = no
srcdir := $(patsubst %/,%,$(dir $(firstword $(MAKEFILE_LIST))))

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(OBJS): $(wildcard $(srcdir)/src/*/*.h)

# What every type has is written once, in sql/common.sql.in.
$(DATA_built): sql/header.sql sql/common.sql.in $(TYPES:%=sql/%.sql)
	{ cat sql/header.sql; for type in $(TYPES); do cat sql/$$type.sql; done; } > $@
