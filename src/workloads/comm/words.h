/* What comm.host and comm.pair send: fp32 words that follow from a key and their index, and must arrive unchanged. */
#ifndef XB_WORKLOADS_COMM_WORDS_H
#define XB_WORKLOADS_COMM_WORDS_H

#include "harness/benchmark.h"

typedef struct {
    uint64_t key, bytes;
} xb_words;

/* `stream` tells apart the arrays of one rank: 0 or 1. */
xb_words xb_words_of(uint64_t seed, unsigned rank, unsigned stream, uint64_t bytes);

/* The first allocates the buffer too. */
xb_status xb_words_to_device(xb_words words, xb_device *device, const xb_buffer **buffer, xb_error *error);
void xb_words_to_host(xb_words words, void *array);

/* Compare every word, and add what they find to the statistics. */
xb_status xb_check_words_on_device(xb_words words, xb_device *device, const xb_buffer *buffer,
                                   xb_error_statistics *stats, xb_error *error);
void xb_check_words_on_host(xb_words words, const void *array, xb_error_statistics *stats);

/* The output that holds such words. Its buffers are left for the caller. */
xb_output xb_output_of_words(uint64_t bytes);

/* The list_checks of every benchmark of links: no error is allowed. */
void xb_list_exact_checks(const xb_value *parameters, xb_check_list *list);

/* The largest power of two, up to `wanted`, of which so many arrays fit in an eighth of the memory. */
uint64_t xb_size_that_fits(uint64_t wanted, uint64_t arrays, const xb_device_info *device);

/* What a run moves of so many items, which with --inject short is half. */
static inline uint64_t xb_moved(const xb_device *device, uint64_t items) {
    return device->faults.halves_iterations ? items / 2 : items;
}

#endif
