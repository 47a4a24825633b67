/* Fills and reads device buffers piece by piece, on all host threads, so that the host holds no whole field. */
#ifndef XB_HARNESS_STAGING_H
#define XB_HARNESS_STAGING_H

#include "base/integer.h"
#include "device/device.h"
#include "harness/validation.h"

#define XB_STAGING_BYTES (64 * XB_MIB)

/* Part of a buffer, as a row of blocks. The last block may be short. */
typedef struct {
    const xb_buffer *buffer;
    uint64_t offset, bytes;
    size_t block_bytes;
} xb_span;

static inline xb_span xb_whole(const xb_buffer *buffer, size_t block_bytes) {
    return (xb_span){buffer, 0, buffer->bytes, block_bytes};
}

typedef void xb_block_writer(const void *context, uint64_t block, void *bytes);
typedef void xb_block_reader(const void *context, uint64_t block, const void *bytes, xb_error_statistics *stats);

xb_status xb_generate(xb_device *device, xb_span span, xb_block_writer *write, const void *context, xb_error *error);

/* Passes each block to `read`. Its sums are added in an order that does not depend on the number of threads. */
xb_status xb_inspect(xb_device *device, xb_span span, xb_block_reader *read, const void *context,
                     xb_error_statistics *stats, xb_error *error);

/* Calls `add` for items 0 to count - 1 on all threads, with the same fixed order of summation. */
void xb_stats_over_items(uint64_t count, void (*add)(const void *context, uint64_t item, xb_error_statistics *stats),
                         const void *context, xb_error_statistics *stats);

#endif
