#include "qcd/layout.h"

#include "cpu/kernel.h"
#include "measure/staging.h"

enum { GPU_LANES = 32 };

void xb_fit_layout(xb_qcd_layout *layout, const xb_device_info *device) {
    if (device->driver->runs_host_kernels) {
        layout->lanes = XB_FOR_PRECISION(xb_cpu_lanes, layout->real_size);
        layout->link_pack = layout->vector_pack = 1;
    } else {
        layout->lanes = GPU_LANES;
        layout->link_pack = layout->real_size == sizeof(float) && layout->link_reals % 4 == 0 ? 4 : 2;
        layout->vector_pack = 2;
    }
    layout->exceeds_cache = xb_link_bytes(layout) + 2 * xb_vector_bytes(layout) > device->cache_bytes / 2;
}

static size_t link_block_bytes(const xb_qcd_layout *layout, unsigned hops) {
    return layout->real_size * layout->link_reals * hops * layout->lanes;
}

static size_t vector_block_bytes(const xb_qcd_layout *layout) {
    return layout->real_size * 6 * layout->vectors * layout->lanes;
}

static uint64_t bulk_link_bytes(const xb_qcd_layout *layout) {
    return xb_slice_blocks(layout) * layout->lattice.extent[XB_T] * link_block_bytes(layout, xb_stored_hops(layout));
}

uint64_t xb_link_bytes(const xb_qcd_layout *layout) {
    return bulk_link_bytes(layout) +
           (layout->temporal_gauge ? 2 * xb_slice_blocks(layout) * link_block_bytes(layout, 1) : 0);
}

uint64_t xb_vector_bytes(const xb_qcd_layout *layout) {
    return xb_slice_blocks(layout) * layout->lattice.extent[XB_T] * vector_block_bytes(layout);
}

static unsigned offset_in_block(const xb_qcd_layout *layout, unsigned pack, unsigned lane, unsigned component) {
    const unsigned in_pack = component & (pack - 1); /* a pack is a power of two */
    return (component - in_pack) * layout->lanes + lane * pack + in_pack;
}

uint64_t xb_vector_offset(const xb_qcd_layout *layout, uint64_t index, unsigned component) {
    const uint64_t t = index / xb_half_slice(layout), in_slice = index % xb_half_slice(layout);
    const uint64_t block = t * xb_slice_blocks(layout) + in_slice / layout->lanes;
    return block * layout->lanes * 6 * layout->vectors +
           offset_in_block(layout, layout->vector_pack, (unsigned)(in_slice % layout->lanes), component);
}

typedef struct {
    const xb_qcd_layout *layout;
    unsigned parity;
    const xb_gauge_field *gauge;
    const xb_vector_field *field;
    xb_site_reader *read;
    const void *reader_context;
} transfer;

/* The sites of a block; any lanes after them are padding. */
typedef struct {
    uint64_t first;
    unsigned count;
} site_range;

static site_range sites_of(const xb_qcd_layout *layout, uint64_t block) {
    const uint64_t blocks = xb_slice_blocks(layout), slice = xb_half_slice(layout),
                   in_slice = block % blocks * layout->lanes;
    return (site_range){block / blocks * slice + in_slice, (unsigned)xb_min(layout->lanes, slice - in_slice)};
}

/* Stores `count` reals as a lane's components from `first` on. */
static void scatter(const xb_qcd_layout *layout, unsigned pack, void *block, unsigned lane, unsigned first,
                    const double *values, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        xb_store_real(block, layout->real_size, offset_in_block(layout, pack, lane, first + i), values[i]);
}

static void write_hops(const transfer *job, uint64_t block, unsigned first_hop, unsigned hops, void *bytes) {
    const xb_qcd_layout *layout = job->layout;
    const site_range sites = sites_of(layout, block);
    if (sites.count < layout->lanes)
        memset(bytes, 0, link_block_bytes(layout, hops));
    for (unsigned lane = 0; lane < sites.count; lane++) {
        const uint64_t site = xb_site_of_parity(&layout->lattice, sites.first + lane, job->parity);
        for (unsigned i = 0; i < hops; i++) {
            const int mu = (int)(first_hop + i) / 2;
            const xb_su3 u =
                (first_hop + i) % 2 == 0
                    ? job->gauge->link(job->gauge, site, mu)
                    : xb_su3_dagger(job->gauge->link(job->gauge, xb_backward(&layout->lattice, site, mu), mu));
            double reals[18];
            memcpy(reals, &u, sizeof reals);
            scatter(layout, layout->link_pack, bytes, lane, i * layout->link_reals, reals, layout->link_reals);
        }
    }
}

static void write_bulk_links(const void *context, uint64_t block, void *bytes) {
    const transfer *job = context;
    write_hops(job, block, 0, xb_stored_hops(job->layout), bytes);
}

static void write_boundary_links(const void *context, uint64_t block, void *bytes) {
    const transfer *job = context;
    const uint64_t blocks = xb_slice_blocks(job->layout);
    if (block < blocks)
        write_hops(job, (job->layout->lattice.extent[XB_T] - 1) * blocks + block, 2 * XB_T, 1, bytes);
    else
        write_hops(job, block - blocks, 2 * XB_T + 1, 1, bytes);
}

xb_status xb_upload_links(xb_device *device, const xb_qcd_layout *layout, unsigned parity, const xb_gauge_field *gauge,
                          const xb_buffer *to, xb_error *error) {
    const transfer job = {.layout = layout, .parity = parity, .gauge = gauge};
    const xb_span bulk = {to, 0, bulk_link_bytes(layout), link_block_bytes(layout, xb_stored_hops(layout))};
    const xb_span boundary = {to, bulk.bytes, xb_link_bytes(layout) - bulk.bytes, link_block_bytes(layout, 1)};
    XB_TRY(xb_generate(device, bulk, write_bulk_links, &job, error));
    return layout->temporal_gauge ? xb_generate(device, boundary, write_boundary_links, &job, error) : XB_OK;
}

static void write_vectors(const void *context, uint64_t block, void *bytes) {
    const transfer *job = context;
    const xb_qcd_layout *layout = job->layout;
    const site_range sites = sites_of(layout, block);
    if (sites.count < layout->lanes)
        memset(bytes, 0, vector_block_bytes(layout));
    for (unsigned lane = 0; lane < sites.count; lane++) {
        const uint64_t site = xb_site_of_parity(&layout->lattice, sites.first + lane, job->parity);
        for (unsigned v = 0; v < layout->vectors; v++) {
            const xb_colour value = job->field->value(job->field, site, v);
            double reals[6];
            memcpy(reals, &value, sizeof reals);
            scatter(layout, layout->vector_pack, bytes, lane, 6 * v, reals, 6);
        }
    }
}

static void read_vectors(const void *context, uint64_t block, const void *bytes, xb_tally *tally) {
    const transfer *job = context;
    const xb_qcd_layout *layout = job->layout;
    const site_range sites = sites_of(layout, block);
    for (unsigned lane = 0; lane < sites.count; lane++) {
        xb_colour values[XB_MOST_VECTORS];
        for (unsigned i = 0; i < 3 * layout->vectors; i++) {
            const unsigned re = offset_in_block(layout, layout->vector_pack, lane, 2 * i),
                           im = offset_in_block(layout, layout->vector_pack, lane, 2 * i + 1);
            values[i / 3].c[i % 3] = xb_complex(xb_tally_load(tally, bytes, layout->real_size, re),
                                                xb_tally_load(tally, bytes, layout->real_size, im));
        }
        const uint64_t site = xb_site_of_parity(&layout->lattice, sites.first + lane, job->parity);
        job->read(job->reader_context, site, values, tally);
    }
}

static xb_span vector_span(const xb_qcd_layout *layout, const xb_buffer *buffer) {
    return (xb_span){buffer, 0, xb_vector_bytes(layout), vector_block_bytes(layout)};
}

xb_status xb_upload_vectors(xb_device *device, const xb_qcd_layout *layout, unsigned parity,
                            const xb_vector_field *field, const xb_buffer *to, xb_error *error) {
    const transfer job = {.layout = layout, .parity = parity, .field = field};
    return xb_generate(device, vector_span(layout, to), write_vectors, &job, error);
}

xb_status xb_inspect_vectors(xb_device *device, const xb_qcd_layout *layout, unsigned parity, const xb_buffer *from,
                             xb_site_reader *read, const void *context, xb_tally *tally, xb_error *error) {
    const transfer job = {.layout = layout, .parity = parity, .read = read, .reader_context = context};
    return xb_inspect(device, vector_span(layout, from), read_vectors, &job, tally, error);
}
