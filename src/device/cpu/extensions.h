/* Whether this CPU has the instruction set extensions that the cpu kernels were compiled for, on x86-64 and AArch64. */
#ifndef XB_DEVICE_CPU_EXTENSIONS_H
#define XB_DEVICE_CPU_EXTENSIONS_H

#include "base/error.h"

#include <stdbool.h>

/* The CPU reports an extension in one bit of a word. On x86-64 that is register `word` (0 for eax to 3 for edx) of a
   leaf and subleaf of cpuid, and on AArch64 the entry `word` of the auxiliary vector. */
typedef struct {
    const char *name;
    bool is_used;
    unsigned bit, word, leaf, subleaf;
} xb_cpu_extension;

/* Ends with an entry that has no name. */
extern const xb_cpu_extension xb_kernel_extensions[];

xb_status xb_check_cpu_extensions(xb_error *error);

#endif
