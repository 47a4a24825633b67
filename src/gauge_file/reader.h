/* A gauge file as a field. Each thread reads the small pieces that it needs, so the host holds no copy of it. */
#ifndef XB_GAUGE_FILE_READER_H
#define XB_GAUGE_FILE_READER_H

#include "gauge_file/header.h"
#include "qcd/fields.h"

#include <sys/stat.h>

typedef struct {
    const char *path;
    xb_open_file file;
    struct stat identity;
    xb_gauge_header header;
    xb_lattice tiled;
    struct xb_piece_cache *caches; /* one for each thread */
    int cache_count;
} xb_gauge_file;

/* Reads only the header. The path must outlive the file, which is closed whether or not this succeeds. */
xb_status xb_open_gauge_file(xb_gauge_file *file, const char *path, xb_error *error);
void xb_close_gauge_file(xb_gauge_file *file);

/* Makes it ready to give the links of this lattice, which is its own if it has no extents. */
xb_status xb_fit_gauge_file(xb_gauge_file *file, const xb_lattice *lattice, xb_error *error);

/* They last until the thread's next call. */
const unsigned char *xb_stored_site(const xb_gauge_file *file, uint64_t site);

/* As stored, with row 2 rebuilt if it is not. */
xb_su3 xb_stored_link(const xb_gauge_header *header, const unsigned char *site_bytes, int mu);

/* On the file's own lattice, as stored. */
xb_gauge_field xb_stored_gauge(const xb_gauge_file *file);

/* Tiled and reunitarised. */
xb_gauge_field xb_file_gauge(const xb_gauge_file *file);

/* A field cannot fail, so ask afterwards whether every read succeeded and the file is still the same. */
xb_status xb_check_gauge_reads(const xb_gauge_file *file, xb_error *error);

bool xb_is_same_file(const struct stat *a, const struct stat *b);

#endif
