/* A gauge file as a field. Each thread reads the small pieces that it needs, so the host holds no copy of it. */
#ifndef XB_QCD_IO_READER_H
#define XB_QCD_IO_READER_H

#include "workloads/qcd/io/header.h"
#include "workloads/qcd/lattice/fields.h"

#include <sys/stat.h>

typedef struct {
    const char *path;
    xb_open_file file;
    struct stat identity;
    xb_gauge_header header;
    xb_lattice tiled;
    bool has_boundary_sign;        /* U_t on the last slice is stored negated, as QUDA makes time antiperiodic */
    struct xb_piece_cache *caches; /* one for each thread */
    int cache_count;
} xb_gauge_file;

/* Reads only the header. The path must outlive the file, which is closed whether or not this succeeds. */
xb_status xb_open_gauge_file(xb_gauge_file *file, const char *path, xb_error *error);
void xb_close_gauge_file(xb_gauge_file *file);

/* Makes the file ready to give the links of this lattice, which is its own if it has no extents. */
xb_status xb_fit_gauge_file(xb_gauge_file *file, const xb_lattice *lattice, xb_error *error);

/* The bytes last until the thread's next call. */
const unsigned char *xb_stored_block(const xb_gauge_file *file, uint64_t block);

/* The field on the file's own lattice, with row 2 rebuilt if it is not stored, and without the boundary's sign. */
xb_gauge_field xb_stored_gauge(const xb_gauge_file *file);

static inline bool xb_crosses_time_boundary(const xb_lattice *lattice, uint64_t site, int mu) {
    return mu == XB_T && site >= xb_volume(lattice) - xb_stride(lattice, XB_T);
}

/* Whether the link is minus an SU(3) matrix, and so has determinant -1. */
bool xb_is_negated_su3(xb_su3 u);

/* The file's field, tiled and reunitarised. */
xb_gauge_field xb_file_gauge(const xb_gauge_file *file);

/* A field cannot fail, so ask afterwards whether every read succeeded and the file is still the same. */
xb_status xb_check_gauge_reads(const xb_gauge_file *file, xb_error *error);

bool xb_is_same_file(const struct stat *a, const struct stat *b);

/* Checks any checksum, that the links are in SU(3), and any plaquette in the header. Gives the plaquette of the links
   as stored, and notes a boundary's sign on stderr. A file that has passed is not read again for this while it stays
   the same. */
xb_status xb_verify_gauge_file(const xb_gauge_file *file, double *plaquette, xb_error *error);

#endif
