# SPDX-License-Identifier: MIT
# The writer is part of the archives. Only the command reads.

LIVE_SOURCES := $(addprefix lib/live/,chunks.c file.c fork.c journal.c layout.c writer.c)
LIVE_READER_OBJECTS := $(addprefix $(BUILD)/lib/live/,gather.o image.o process.o reader.o rebuild.o)
CORE_SOURCES += $(LIVE_SOURCES)
CORE_OBJECTS += $(LIVE_SOURCES:%.c=$(BUILD)/%.o)

$(COMMAND): $(LIVE_READER_OBJECTS)

-include $(LIVE_READER_OBJECTS:.o=.d)
