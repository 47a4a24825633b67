/* How the fields of one parity lie in device memory; kernels/qcd/accessors.h is the other side of this.

   A field is a row of blocks, each of `lanes` sites. A block holds the first `pack` reals of all its sites, then the
   next `pack`, and so on, so that neighbouring work items or SIMD lanes read neighbouring memory. Each time slice
   starts on a new block.

   Each output site has its own eight links, in the order of the hops +x, -x, +y ... -t, the backward ones already
   daggered. In temporal gauge a site has six, and two more slices follow,
   of one link a site: hop +t from the last slice, then hop -t from the first. */
#ifndef XB_QCD_LAYOUT_H
#define XB_QCD_LAYOUT_H

#include "base/integer.h"
#include "device/device.h"
#include "measure/findings.h"
#include "qcd/fields.h"

enum { XB_MOST_VECTORS = 16, XB_HOPS = 8 };

typedef struct {
    xb_lattice lattice;
    size_t real_size;
    unsigned link_reals, vectors;
    bool temporal_gauge;
    unsigned lanes, link_pack, vector_pack;
    bool exceeds_cache; /* then links and output should not displace the input, which is read eight times */
} xb_qcd_layout;

/* Sets the last four members to suit the device. */
void xb_fit_layout(xb_qcd_layout *layout, const xb_device_info *device);

static inline uint64_t xb_half_volume(const xb_qcd_layout *layout) {
    return xb_volume(&layout->lattice) / 2;
}
static inline uint64_t xb_half_slice(const xb_qcd_layout *layout) {
    return xb_stride(&layout->lattice, XB_T) / 2;
}
static inline unsigned xb_stored_hops(const xb_qcd_layout *layout) {
    return layout->temporal_gauge ? 6 : XB_HOPS;
}

static inline uint64_t xb_slice_blocks(const xb_qcd_layout *layout) {
    return xb_ceil_div(xb_half_slice(layout), layout->lanes);
}

/* The place, in reals, of one of the 6 v components of the vectors at the site for which n / 2 is `index`. */
uint64_t xb_vector_offset(const xb_qcd_layout *layout, uint64_t index, unsigned component);

/* Kernels number sites in 32 bits; only offsets into fields take 64. */
static inline bool xb_sites_can_be_numbered(const xb_qcd_layout *layout) {
    return xb_slice_blocks(layout) * layout->lanes * layout->lattice.extent[XB_T] <= INT32_MAX;
}

uint64_t xb_link_bytes(const xb_qcd_layout *layout);
uint64_t xb_vector_bytes(const xb_qcd_layout *layout);

/* The links that lead to the sites of `parity`. With temporal_gauge, the field must be in that gauge. */
xb_status xb_upload_links(xb_device *device, const xb_qcd_layout *layout, unsigned parity, const xb_gauge_field *gauge,
                          const xb_buffer *to, xb_error *error);
xb_status xb_upload_vectors(xb_device *device, const xb_qcd_layout *layout, unsigned parity,
                            const xb_vector_field *field, const xb_buffer *to, xb_error *error);

/* Is given each site's n and its vectors. Poison and NaN have been counted in the tally. */
typedef void xb_site_reader(const void *context, uint64_t site, const xb_colour *vectors, xb_tally *tally);

xb_status xb_inspect_vectors(xb_device *device, const xb_qcd_layout *layout, unsigned parity, const xb_buffer *from,
                             xb_site_reader *read, const void *context, xb_tally *tally, xb_error *error);

#endif
