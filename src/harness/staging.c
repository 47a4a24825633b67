#include "harness/staging.h"

#include <stdlib.h>

enum { PARTS = 512 };

void xb_stats_over_items(uint64_t count, void (*add)(const void *context, uint64_t item, xb_error_statistics *stats),
                         const void *context, xb_error_statistics *stats) {
    xb_error_statistics parts[PARTS];
#pragma omp parallel for schedule(dynamic)
    for (uint64_t part = 0; part < PARTS; part++) {
        xb_error_statistics own = {0};
        for (uint64_t item = count * part / PARTS; item < count * (part + 1) / PARTS; item++)
            add(context, item, &own);
        parts[part] = own;
    }
    for (size_t part = 0; part < PARTS; part++)
        xb_stats_merge(stats, &parts[part]);
}

/* The blocks that are on the host at one time. One of write and read is set. */
typedef struct {
    char *bytes;
    size_t block_bytes;
    uint64_t first_block;
    xb_block_writer *write;
    xb_block_reader *read;
    const void *context;
} piece;

static void visit_block(const void *context, uint64_t item, xb_error_statistics *stats) {
    const piece *p = context;
    if (p->write)
        p->write(p->context, p->first_block + item, p->bytes + item * p->block_bytes);
    if (p->read)
        p->read(p->context, p->first_block + item, p->bytes + item * p->block_bytes, stats);
}

static xb_status stage(xb_device *device, xb_span span, piece p, xb_error_statistics *stats, xb_error *error) {
    const size_t capacity = xb_min(XB_STAGING_BYTES / span.block_bytes * span.block_bytes, span.bytes);
    p.block_bytes = span.block_bytes;
    p.bytes = malloc(capacity);
    if (!p.bytes)
        return XB_OUT_OF_MEMORY(error);
    xb_status status = XB_OK;
    for (uint64_t done = 0; done < span.bytes && status == XB_OK; done += capacity) {
        const size_t bytes = xb_min(capacity, span.bytes - done);
        p.first_block = done / span.block_bytes;
        if (p.read)
            status = xb_read(device, span.buffer, span.offset + done, p.bytes, bytes, error);
        if (status == XB_OK)
            xb_stats_over_items(xb_ceil_div(bytes, span.block_bytes), visit_block, &p, stats);
        if (p.write)
            status = xb_write(device, span.buffer, span.offset + done, p.bytes, bytes, error);
    }
    free(p.bytes);
    return status;
}

xb_status xb_generate(xb_device *device, xb_span span, xb_block_writer *write, const void *context, xb_error *error) {
    return stage(device, span, (piece){.write = write, .context = context}, &(xb_error_statistics){0}, error);
}

xb_status xb_inspect(xb_device *device, xb_span span, xb_block_reader *read, const void *context,
                     xb_error_statistics *stats, xb_error *error) {
    return stage(device, span, (piece){.read = read, .context = context}, stats, error);
}
