# The variables of the CBMC starter kit. A real proof ends with: include ../Makefile.common
HARNESS_ENTRY = harness
PROOF_SOURCES += copy_word_harness.c
PROJECT_SOURCES += ../../words.c
CHECKFLAGS += --unsigned-overflow-check
UNWINDSET += copy_word.0:17
