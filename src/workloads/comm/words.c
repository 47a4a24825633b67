#include "workloads/comm/words.h"

#include "base/random.h"
#include "harness/staging.h"

enum { BLOCK_WORDS = 1024, BLOCK_BYTES = BLOCK_WORDS * sizeof(float), MIN_AUTOMATIC_BYTES = 4096 };

typedef struct {
    xb_words words;
    const char *array;
} host_words;

xb_words xb_words_of(uint64_t seed, unsigned rank, unsigned stream, uint64_t bytes) {
    return (xb_words){xb_random_key(seed, 2 * (uint64_t)rank + stream), bytes};
}

static float word(const xb_words *words, uint64_t index) {
    return (float)xb_random_signed(words->key, index);
}

static size_t words_in_block(const xb_words *words, uint64_t block) {
    return xb_min(BLOCK_WORDS, words->bytes / sizeof(float) - block * BLOCK_WORDS);
}

static void write_block(const void *context, uint64_t block, void *bytes) {
    for (size_t i = 0, count = words_in_block(context, block); i < count; i++)
        ((float *)bytes)[i] = word(context, block * BLOCK_WORDS + i);
}

static void compare_block(const void *context, uint64_t block, const void *bytes, xb_error_statistics *stats) {
    for (size_t i = 0, count = words_in_block(context, block); i < count; i++)
        xb_stats_add_error(stats, fabs(xb_stats_load(stats, bytes, sizeof(float), i) -
                                       (double)word(context, block * BLOCK_WORDS + i)));
}

xb_status xb_words_to_device(xb_words words, xb_device *device, const xb_buffer **buffer, xb_error *error) {
    XB_TRY(xb_allocate(device, words.bytes, buffer, error));
    return xb_generate(device, xb_whole(*buffer, BLOCK_BYTES), write_block, &words, error);
}

void xb_words_to_host(xb_words words, void *array) {
    const uint64_t blocks = xb_ceil_div(words.bytes, BLOCK_BYTES);
#pragma omp parallel for schedule(static)
    for (uint64_t block = 0; block < blocks; block++)
        write_block(&words, block, (char *)array + block * BLOCK_BYTES);
}

xb_status xb_check_words_on_device(xb_words words, xb_device *device, const xb_buffer *buffer,
                                   xb_error_statistics *stats, xb_error *error) {
    return xb_inspect(device, xb_whole(buffer, BLOCK_BYTES), compare_block, &words, stats, error);
}

static void compare_host_block(const void *context, uint64_t block, xb_error_statistics *stats) {
    const host_words *host = context;
    compare_block(&host->words, block, host->array + block * BLOCK_BYTES, stats);
}

void xb_check_words_on_host(xb_words words, const void *array, xb_error_statistics *stats) {
    xb_stats_over_items(xb_ceil_div(words.bytes, BLOCK_BYTES), compare_host_block, &(host_words){words, array}, stats);
}

xb_output xb_output_of_words(uint64_t bytes) {
    return (xb_output){.real_size = sizeof(float), .element = bytes / sizeof(float) - 1, .magnitude = 1};
}

void xb_list_exact_checks(const xb_value *parameters, xb_check_list *list) {
    (void)parameters;
    xb_require_error_checks(list, 0);
}

uint64_t xb_size_that_fits(uint64_t wanted, uint64_t arrays, const xb_device_info *device) {
    const uint64_t room = xb_min(device->memory_bytes / 8 / arrays, device->largest_buffer_bytes / 2);
    while (wanted > room && wanted > MIN_AUTOMATIC_BYTES)
        wanted /= 2;
    return wanted;
}
