/* A configuration that openQCD has exported, which is little-endian: the extents in t, x, y and z, three times the
   plaquette, and then for each odd site, z fastest and t slowest, the links +t, -t, +x, -x, +y, -y, +z and -z. */
#include "workloads/qcd/io/header.h"

#include <string.h>

enum { PLAQUETTE_AT = 16, HEADER_BYTES = 24, MAX_EXTENT = 65536 };

/* The format has no magic number, but its extents are even and small. */
bool xb_starts_as_openqcd(const unsigned char start[16]) {
    for (size_t i = 0; i < 4; i++) {
        const uint32_t extent = xb_word_at(start + 4 * i, XB_LITTLE_ENDIAN);
        if (extent == 0 || extent % 2 != 0 || extent > MAX_EXTENT)
            return false;
    }
    return true;
}

xb_status xb_read_openqcd_header(xb_open_file file, xb_gauge_header *header, xb_error *error) {
    *header = (xb_gauge_header){.format = "openQCD",
                                .offset = HEADER_BYTES,
                                .real_size = sizeof(double),
                                .has_openqcd_order = true,
                                .rows = 3,
                                .order = XB_LITTLE_ENDIAN,
                                .has_plaquette = true};
    unsigned char bytes[HEADER_BYTES];
    XB_TRY(xb_read_exactly(file, 0, bytes, sizeof bytes, error));
    header->bytes = file.bytes - sizeof bytes;
    for (size_t mu = 0; mu < 4; mu++)
        header->lattice.extent[mu] = xb_word_at(bytes + 4 * ((mu + 1) % 4), header->order);
    double trace;
    memcpy(&trace, &(uint64_t){xb_long_word_at(bytes + PLAQUETTE_AT, header->order)}, sizeof trace);
    header->plaquette = trace / 3;
    return XB_OK;
}

/* A link that starts at an even site is stored as the backward link of the odd site where it ends. */
uint64_t xb_openqcd_link_number(const xb_lattice *lattice, uint64_t site, int mu) {
    const uint32_t *extent = lattice->extent;
    uint64_t x[4];
    for (int nu = 0; nu < 4; site /= extent[nu], nu++)
        x[nu] = site % extent[nu];
    const bool is_even = (x[0] + x[1] + x[2] + x[XB_T]) % 2 == 0;
    x[mu] = (x[mu] + is_even) % extent[mu];
    const uint64_t odd_site = (((x[XB_T] * extent[0] + x[0]) * extent[1] + x[1]) * extent[2] + x[2]) / 2;
    return 8 * odd_site + 2 * (uint64_t)((mu + 1) % 4) + is_even;
}
