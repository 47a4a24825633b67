#include "workloads/qcd/io/reader.h"

#include "base/integer.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A site and its neighbours lie in at most nine pieces. In openQCD's order, sites that follow each other along x are
   far apart in the file, so a piece is only the two blocks of one odd site. */
enum { PIECE_BLOCKS = 64, OPENQCD_PIECE_BLOCKS = 2, PIECES = 16, MAX_BLOCK_BYTES = 4 * sizeof(xb_su3) };

/* This limit is far above rounding, and far below what a wrong sign or byte order gives. */
#define ROUGHLY_SU3 0.01

struct xb_piece_cache {
    uint64_t end_block[PIECES], last_use[PIECES], uses;
    bool has_failed;
    unsigned char bytes[PIECES][PIECE_BLOCKS * MAX_BLOCK_BYTES];
};

xb_status xb_open_gauge_file(xb_gauge_file *file, const char *path, xb_error *error) {
    /* O_NONBLOCK, so that a pipe is refused and not waited for. */
    *file = (xb_gauge_file){.path = path, .file.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file->file.descriptor < 0 || fstat(file->file.descriptor, &file->identity) != 0)
        return XB_FAIL(error, XB_BAD_INPUT, "%s: %s", path, strerror(errno));
    if (!S_ISREG(file->identity.st_mode))
        return XB_FAIL(error, XB_BAD_INPUT, "%s is not a regular file", path);
    file->file.bytes = (uint64_t)file->identity.st_size;
    const xb_status status = xb_read_gauge_header(file->file, &file->header, error);
    return status == XB_OK ? XB_OK : XB_WRAP(error, status, "%s", path);
}

void xb_close_gauge_file(xb_gauge_file *file) {
    if (file->path && file->file.descriptor >= 0)
        close(file->file.descriptor);
    free(file->caches);
    *file = (xb_gauge_file){0};
}

const unsigned char *xb_stored_block(const xb_gauge_file *file, uint64_t block) {
    struct xb_piece_cache *cache = &file->caches[omp_get_thread_num()];
    const uint64_t blocks = file->header.has_openqcd_order ? OPENQCD_PIECE_BLOCKS : PIECE_BLOCKS;
    const uint64_t first = block - block % blocks, block_bytes = xb_block_bytes(&file->header);
    int slot = 0, oldest = 0;
    for (; slot < PIECES && cache->end_block[slot] != first + blocks; slot++)
        oldest = cache->last_use[slot] < cache->last_use[oldest] ? slot : oldest;
    if (slot == PIECES) {
        slot = oldest;
        cache->end_block[slot] = first + blocks;
        const size_t bytes = xb_min(blocks * block_bytes, file->header.bytes - first * block_bytes);
        xb_error reported_later;
        cache->has_failed |= xb_read_exactly(file->file, file->header.offset + first * block_bytes, cache->bytes[slot],
                                             bytes, &reported_later) != XB_OK;
    }
    cache->last_use[slot] = ++cache->uses;
    return cache->bytes[slot] + (block - first) * block_bytes;
}

static double real_at(const xb_gauge_header *header, const unsigned char *bytes, size_t index) {
    if (header->real_size == sizeof(float)) {
        float value;
        memcpy(&value, &(uint32_t){xb_word_at(bytes + index * sizeof value, header->order)}, sizeof value);
        return value;
    }
    double value;
    memcpy(&value, &(uint64_t){xb_long_word_at(bytes + index * sizeof value, header->order)}, sizeof value);
    return value;
}

static xb_su3 negated(xb_su3 u) {
    for (int i = 0; i < 9; i++)
        u.m[i / 3][i % 3] = -u.m[i / 3][i % 3];
    return u;
}

bool xb_is_negated_su3(xb_su3 u) {
    return xb_distance_from_su3(negated(u)) < ROUGHLY_SU3;
}

static xb_su3 read_link(const xb_gauge_file *file, uint64_t site, int mu) {
    const xb_gauge_header *header = &file->header;
    const uint64_t number =
        header->has_openqcd_order ? xb_openqcd_link_number(&header->lattice, site, mu) : 4 * site + (unsigned)mu;
    const unsigned char *block = xb_stored_block(file, number / 4);
    const size_t entries = 3 * (size_t)header->rows, first = number % 4 * entries;
    xb_su3 u = {0};
    for (size_t i = 0; i < entries; i++)
        u.m[i / 3][i % 3] =
            xb_complex(real_at(header, block, 2 * (first + i)), real_at(header, block, 2 * (first + i) + 1));
    return header->rows == 2 ? xb_with_last_row(u) : u;
}

static xb_su3 link_as_stored(const xb_gauge_field *field, uint64_t site, int mu) {
    const xb_gauge_file *file = field->context;
    const xb_su3 u = read_link(file, site, mu);
    return file->has_boundary_sign && xb_crosses_time_boundary(&file->header.lattice, site, mu) ? negated(u) : u;
}

static xb_su3 tiled_link(const xb_gauge_field *field, uint64_t site, int mu) {
    const xb_gauge_file *file = field->context;
    const uint32_t *own = file->header.lattice.extent, *tiled = file->tiled.extent;
    uint64_t stored = 0, stride = 1;
    for (int nu = 0; nu < 4; stride *= own[nu], site /= tiled[nu], nu++)
        stored += stride * (site % own[nu]);
    return xb_reunitarise(link_as_stored(field, stored, mu));
}

xb_gauge_field xb_stored_gauge(const xb_gauge_file *file) {
    return (xb_gauge_field){.link = link_as_stored, .context = file};
}

xb_gauge_field xb_file_gauge(const xb_gauge_file *file) {
    return (xb_gauge_field){.link = tiled_link, .context = file};
}

/* Writers disagree on what no byte order means. The wrong one makes no link unitary. */
static void find_byte_order(xb_gauge_file *file) {
    xb_gauge_header *header = &file->header;
    int votes = 0;
    for (uint64_t site = 0; site < xb_min(PIECE_BLOCKS, xb_volume(&header->lattice)); site++)
        for (header->order = XB_BIG_ENDIAN; header->order <= XB_LITTLE_ENDIAN; header->order++)
            if (xb_distance_from_su3(read_link(file, site, 0)) < ROUGHLY_SU3)
                votes += header->order == XB_BIG_ENDIAN ? 1 : -1;
    header->order = votes >= 0 ? XB_BIG_ENDIAN : XB_LITTLE_ENDIAN;
}

static xb_status check_tiling(const xb_lattice *own, const xb_lattice *lattice, xb_error *error) {
    if (xb_tiles(own, lattice))
        return XB_OK;
    xb_lattice nearest;
    for (int mu = 0; mu < 4; mu++) {
        const uint64_t step = own->extent[mu] * (1 + (uint64_t)own->extent[mu] % 2);
        nearest.extent[mu] = (uint32_t)(xb_max((lattice->extent[mu] + step / 2) / step, 1) * step);
    }
    return XB_FAIL(error, XB_BAD_INPUT, "its extents %s cannot tile the lattice %s: the nearest is %s",
                   xb_show_lattice(own).text, xb_show_lattice(lattice).text, xb_show_lattice(&nearest).text);
}

xb_status xb_fit_gauge_file(xb_gauge_file *file, const xb_lattice *lattice, xb_error *error) {
    xb_gauge_header *header = &file->header;
    header->has_given_extents |= header->lattice.extent[0] == 0;
    if (header->has_given_extents)
        header->lattice = *lattice;
    if (xb_check_gauge_length(header, error) != XB_OK || check_tiling(&header->lattice, lattice, error) != XB_OK)
        return XB_WRAP(error, XB_BAD_INPUT, "%s", file->path);
    file->tiled = *lattice;
    file->cache_count = omp_get_max_threads();
    file->caches = calloc((size_t)file->cache_count, sizeof *file->caches);
    if (!file->caches)
        return XB_OUT_OF_MEMORY(error);
    if (header->order == XB_UNKNOWN_ORDER)
        find_byte_order(file);
    /* Every rank asks the same link. Verification then holds the rest of the slice to its answer. */
    file->has_boundary_sign = xb_is_negated_su3(read_link(file, xb_volume(&header->lattice) - 1, XB_T));
    return XB_OK;
}

bool xb_is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

xb_status xb_check_gauge_reads(const xb_gauge_file *file, xb_error *error) {
    struct stat now;
    if (fstat(file->file.descriptor, &now) == 0 && !xb_is_same_file(&file->identity, &now))
        return XB_FAIL(error, XB_BAD_INPUT, "%s changed while it was in use", file->path);
    for (int i = 0; i < file->cache_count; i++)
        if (file->caches[i].has_failed)
            return XB_FAIL(error, XB_FAILED, "part of %s could not be read", file->path);
    return XB_OK;
}
