/* Each file here is a libFuzzer target for one reader. `make fuzz` runs them. */
#ifndef XB_TESTING_FUZZ_H
#define XB_TESTING_FUZZ_H

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static inline void require(bool holds, const char *what, const xb_error *error) {
    if (!holds) {
        dprintf(STDOUT_FILENO, "%s: %s\n", what, error->message);
        abort();
    }
}

/* A reader takes its input, or says why not. */
static inline bool accepts(xb_status status, const xb_error *error) {
    require(status == XB_OK || (status != XB_FAILED && error->message[0]), "a refusal needs a cause and its code",
            error);
    return status == XB_OK;
}

typedef struct {
    int descriptor;
    char path[32];
} memory_file;

static inline memory_file as_file(const uint8_t *bytes, size_t length) {
    memory_file file = {.descriptor = memfd_create("input", 0)};
    require(write(file.descriptor, bytes, length) == (ssize_t)length, "the input must be written", &(xb_error){""});
    xb_print(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

#endif
