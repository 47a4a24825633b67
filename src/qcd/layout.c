#include "qcd/layout.h"

#include "cpu/kernel.h"
#include "measure/staging.h"

enum { GPU_LANES = 32 };

void xb_choose_blocking(xb_qcd_layout *layout, const xb_device_info *device) {
    if (device->driver->runs_host_kernels) {
        /* Links load straight into SIMD lanes. Vectors are gathered from neighbours, so each site's are together. */
        layout->link_blocks = (xb_blocking){XB_SIMD_BYTES / (unsigned)layout->real_size, 1};
        layout->vector_blocks = (xb_blocking){1, 2};
    } else {
        const bool fours = layout->real_size == sizeof(float) && layout->link_reals % 4 == 0;
        layout->link_blocks = (xb_blocking){GPU_LANES, fours ? 4 : 2};
        layout->vector_blocks = (xb_blocking){GPU_LANES, 2};
    }
}

static size_t link_block_bytes(const xb_qcd_layout *layout, unsigned hops) {
    return layout->real_size * layout->link_reals * hops * layout->link_blocks.lanes;
}

static size_t vector_block_bytes(const xb_qcd_layout *layout) {
    return layout->real_size * 6 * layout->vectors * layout->vector_blocks.lanes;
}

static uint64_t bulk_link_bytes(const xb_qcd_layout *layout) {
    return xb_slice_blocks(layout) * layout->lattice.extent[XB_T] * link_block_bytes(layout, xb_stored_hops(layout));
}

uint64_t xb_link_bytes(const xb_qcd_layout *layout) {
    return bulk_link_bytes(layout) + (layout->temporal_gauge ? 2 * xb_slice_blocks(layout) * link_block_bytes(layout, 1) : 0);
}

uint64_t xb_vector_bytes(const xb_qcd_layout *layout) {
    return xb_ceil_div(xb_half_volume(layout), layout->vector_blocks.lanes) * vector_block_bytes(layout);
}

typedef struct {
    const xb_qcd_layout *layout;
    unsigned parity;
    const xb_gauge_field *gauge;
    const xb_vector_field *field;
    xb_site_reader *read;
    const void *reader_context;
} transfer;

/* Stores `count` reals from component `first` on, which starts a pack. */
static void scatter(void *block, size_t real_size, xb_blocking blocks, unsigned lane, unsigned first, const double *values, unsigned count) {
    for (unsigned i = 0; i < count; i += blocks.pack)
        for (unsigned j = 0; j < blocks.pack; j++)
            xb_store_real(block, real_size, (first + i) * blocks.lanes + lane * blocks.pack + j, values[i + j]);
}

/* Some hops of one block of slice t. Lanes past the end of the slice get zeros. */
static void write_hops(const transfer *job, uint64_t t, uint64_t block, unsigned first_hop, unsigned hops, void *bytes) {
    const xb_qcd_layout *layout = job->layout;
    const uint64_t slice = xb_half_slice(layout), first = block * layout->link_blocks.lanes;
    if (first + layout->link_blocks.lanes > slice)
        memset(bytes, 0, link_block_bytes(layout, hops));
    for (unsigned lane = 0; lane < layout->link_blocks.lanes && first + lane < slice; lane++) {
        const uint64_t site = xb_site_of_parity(&layout->lattice, t * slice + first + lane, job->parity);
        for (unsigned i = 0; i < hops; i++) {
            const int mu = (int)(first_hop + i) / 2;
            const xb_su3 u = (first_hop + i) % 2 == 0 ? job->gauge->link(job->gauge, site, mu) : xb_su3_dagger(job->gauge->link(job->gauge, xb_backward(&layout->lattice, site, mu), mu));
            double reals[18];
            memcpy(reals, &u, sizeof reals);
            scatter(bytes, layout->real_size, layout->link_blocks, lane, i * layout->link_reals, reals, layout->link_reals);
        }
    }
}

static void write_bulk_links(const void *context, uint64_t block, void *bytes) {
    const transfer *job = context;
    const uint64_t blocks = xb_slice_blocks(job->layout);
    write_hops(job, block / blocks, block % blocks, 0, xb_stored_hops(job->layout), bytes);
}

static void write_boundary_links(const void *context, uint64_t block, void *bytes) {
    const transfer *job = context;
    const uint64_t blocks = xb_slice_blocks(job->layout);
    const bool forward = block < blocks;
    write_hops(job, forward ? job->layout->lattice.extent[XB_T] - 1 : 0, block % blocks, 2 * XB_T + !forward, 1, bytes);
}

xb_status xb_upload_links(xb_device *device, const xb_qcd_layout *layout, unsigned parity, const xb_gauge_field *gauge, const xb_buffer *to, xb_error *error) {
    const transfer job = {.layout = layout, .parity = parity, .gauge = gauge};
    const xb_span bulk = {to, 0, bulk_link_bytes(layout), link_block_bytes(layout, xb_stored_hops(layout))};
    const xb_span boundary = {to, bulk.bytes, xb_link_bytes(layout) - bulk.bytes, link_block_bytes(layout, 1)};
    XB_TRY(xb_generate(device, bulk, write_bulk_links, &job, error));
    return layout->temporal_gauge ? xb_generate(device, boundary, write_boundary_links, &job, error) : XB_OK;
}

static unsigned sites_in_block(const xb_qcd_layout *layout, uint64_t block) {
    return (unsigned)xb_min(layout->vector_blocks.lanes, xb_half_volume(layout) - block * layout->vector_blocks.lanes);
}

static void write_vectors(const void *context, uint64_t block, void *bytes) {
    const transfer *job = context;
    const xb_qcd_layout *layout = job->layout;
    const unsigned sites = sites_in_block(layout, block);
    if (sites < layout->vector_blocks.lanes)
        memset(bytes, 0, vector_block_bytes(layout));
    for (unsigned lane = 0; lane < sites; lane++) {
        const uint64_t site = xb_site_of_parity(&layout->lattice, block * layout->vector_blocks.lanes + lane, job->parity);
        for (unsigned v = 0; v < layout->vectors; v++) {
            const xb_colour value = job->field->value(job->field, site, v);
            double reals[6];
            memcpy(reals, &value, sizeof reals);
            scatter(bytes, layout->real_size, layout->vector_blocks, lane, 6 * v, reals, 6);
        }
    }
}

static void read_vectors(const void *context, uint64_t block, const void *bytes, xb_tally *tally) {
    const transfer *job = context;
    const xb_qcd_layout *layout = job->layout;
    for (unsigned lane = 0, sites = sites_in_block(layout, block); lane < sites; lane++) {
        xb_colour values[XB_MOST_VECTORS];
        for (unsigned i = 0; i < 3 * layout->vectors; i++) {
            const uint64_t at = xb_offset_in(layout->vector_blocks, 6 * layout->vectors, lane, 2 * i);
            values[i / 3].c[i % 3] = xb_complex(xb_tally_load(tally, bytes, layout->real_size, at), xb_tally_load(tally, bytes, layout->real_size, at + 1));
        }
        const uint64_t site = xb_site_of_parity(&layout->lattice, block * layout->vector_blocks.lanes + lane, job->parity);
        job->read(job->reader_context, site, values, tally);
    }
}

static xb_span vector_span(const xb_qcd_layout *layout, const xb_buffer *buffer) {
    return (xb_span){buffer, 0, xb_vector_bytes(layout), vector_block_bytes(layout)};
}

xb_status xb_upload_vectors(xb_device *device, const xb_qcd_layout *layout, unsigned parity, const xb_vector_field *field, const xb_buffer *to, xb_error *error) {
    const transfer job = {.layout = layout, .parity = parity, .field = field};
    return xb_generate(device, vector_span(layout, to), write_vectors, &job, error);
}

xb_status xb_inspect_vectors(xb_device *device, const xb_qcd_layout *layout, unsigned parity, const xb_buffer *from, xb_site_reader *read, const void *context, xb_tally *tally, xb_error *error) {
    const transfer job = {.layout = layout, .parity = parity, .read = read, .reader_context = context};
    return xb_inspect(device, vector_span(layout, from), read_vectors, &job, tally, error);
}
