# SPDX-License-Identifier: GPL-2.0
# Builds the guests' programs into $(O)/bin, with the tool and its library if they are there.

top := ../..
# Whether the tool is static. The other programs always are.
STATIC ?= 1
flags := -O2 -g -Wall -Wextra -Wno-missing-field-initializers -Werror -static -pthread -D_GNU_SOURCE \
	 -I$(top)/include -I$(top)/include/uapi
headers := $(wildcard *.h $(top)/include/*.h $(top)/include/uapi/linux/*.h)

all: $(patsubst %.c,$(O)/bin/%,$(wildcard *.c))

ifneq ($(wildcard $(top)/src/tool/Makefile),)
library := $(O)/tool/libpmucount.a

all: $(O)/bin/pmucount

$(library): FORCE
	mkdir -p $(@D)
	$(MAKE) -C $(top)/src/tool O=$(@D) CC=$(CC) STATIC=$(STATIC)

# Another guest may be copying it, so it is left alone unless it has changed.
$(O)/bin/pmucount: $(library) FORCE
	install -CD $(O)/tool/pmucount $@
endif

# Frames that a sample's call chain can follow.
$(O)/bin/shares: private flags += -fno-omit-frame-pointer -fno-optimize-sibling-calls \
	$(if $(filter arm-%,$(CC)),-marm)

$(O)/bin/%: %.c $(headers) $(library) Makefile
	mkdir -p $(@D)
	$(CC) $(flags) -o $@ $< $(library)

# A directory is one program.
define program
all: $(O)/bin/$(1)

$(O)/bin/$(1): $(wildcard $(1)/*) $(headers) $(library) Makefile
	mkdir -p $$(@D)
	$(CC) $(flags) -o $$@ $(wildcard $(1)/*.c) $(library)
endef

$(foreach name,bench torture,$(eval $(call program,$(name))))

.PHONY: all FORCE
