#include "shortcuts.h"

#include "comm/ranks.h"
#include "hpcg/tables.h"
#include "qcd/tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const xb_buffer *sampled;
static unsigned samples;

static bool takes(const char *kind, const char *kernel) {
    const char *shortcut = getenv("MOCK_SHORTCUT");
    return shortcut && strncmp(shortcut, kind, strlen(kind)) == 0 && strcmp(shortcut + strlen(kind), kernel) == 0;
}

/* MOCK_SAMPLES is a file that gets the rank at each sample. */
void mock_sees_write(const xb_buffer *buffer, const void *bytes, size_t size) {
    if (size > sizeof(uint64_t) || memcmp(bytes, &(uint64_t){UINT64_MAX}, size) != 0)
        return;
    sampled = buffer, samples++;
    FILE *notes = getenv("MOCK_SAMPLES") ? fopen(getenv("MOCK_SAMPLES"), "a") : NULL;
    if (notes) {
        fprintf(notes, "%d\n", xb_the_world()->rank);
        fclose(notes);
    }
}

void mock_sees_read(const xb_buffer *buffer) {
    sampled = buffer == sampled ? NULL : sampled;
}

bool mock_skips(const char *kernel) {
    return sampled && (takes("timed:", kernel) || (samples == 1 && takes("first:", kernel)));
}

void mock_tampers(const char *kernel, const xb_argument *arguments) {
    double *scalars = arguments[0].buffer->handle;
    if (strcmp(kernel, "sum_partials") == 0 && takes("short-rho", "") &&
        *(const unsigned *)arguments[1].value == SCALAR_RHO)
        scalars[SCALAR_RHO] *= 0.9;
    if (strcmp(kernel, "qcd_scalars") != 0)
        return;
    const uint32_t meaning = *(const uint32_t *)arguments[3].value;
    if (meaning == SUM_NEXT_RR && takes("count-twice", ""))
        scalars[CG_ITERATIONS] += scalars[CG_MOVES];
    if (meaning == SUM_NEXT_RR && takes("no-beta", ""))
        scalars[CG_BETA] = 0;
    if (meaning == SUM_PAP && takes("short-alpha", ""))
        scalars[CG_ALPHA] *= 0.99;
}
