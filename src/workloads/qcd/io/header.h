/* What a gauge file says of itself. Links are stored row by row, as (re, im) pairs, in blocks of four. In every
   format but openQCD's, block n holds the links x, y, z and t of site n. */
#ifndef XB_QCD_IO_HEADER_H
#define XB_QCD_IO_HEADER_H

#include "workloads/qcd/lattice/lattice.h"

typedef enum { XB_UNKNOWN_ORDER, XB_BIG_ENDIAN, XB_LITTLE_ENDIAN } xb_byte_order;

typedef enum {
    XB_NO_CHECKSUM,
    XB_WORD_SUM,      /* NERSC: of the 32-bit words */
    XB_ROTATED_WORDS, /* MILC: XOR of word i rotated by i mod 29, and by i mod 31 */
    XB_ROTATED_CRCS,  /* SciDAC: the same, of each site's CRC-32 */
} xb_checksum_kind;

/* Zero stands for what the file does not say. */
typedef struct {
    const char *format;
    xb_lattice lattice;
    uint64_t offset, bytes; /* of the links */
    size_t real_size;
    bool has_given_extents; /* the extents come from the deck, not the file */
    bool has_openqcd_order;
    unsigned rows;
    xb_byte_order order;
    xb_checksum_kind checksum_kind;
    uint32_t checksum[2];
    bool has_plaquette;
    double plaquette;
} xb_gauge_header;

typedef struct {
    int descriptor;
    uint64_t bytes;
} xb_open_file;

/* Recognises the format by content, and checks the length against whatever the header claims. */
xb_status xb_read_gauge_header(xb_open_file file, xb_gauge_header *header, xb_error *error);

/* Finds the precision from the length if need be, once the extents are known. */
xb_status xb_check_gauge_length(xb_gauge_header *header, xb_error *error);

static inline size_t xb_block_bytes(const xb_gauge_header *header) {
    return header->real_size * 4 * header->rows * 6;
}

/* A link's number in the file is 4 block + its place in the block. */
uint64_t xb_openqcd_link_number(const xb_lattice *lattice, uint64_t site, int mu);

/* These are the formats' own readers, and what they share. */
bool xb_starts_as_openqcd(const unsigned char start[16]);
xb_status xb_read_openqcd_header(xb_open_file file, xb_gauge_header *header, xb_error *error);
xb_status xb_read_nersc_header(xb_open_file file, xb_gauge_header *header, xb_error *error);
xb_status xb_read_lime_header(xb_open_file file, xb_gauge_header *header, xb_error *error);
xb_status xb_read_exactly(xb_open_file file, uint64_t offset, void *to, size_t bytes, xb_error *error);

/* Refuses a file whose `key` names another field than SU(3) links, such as su2gauge or 4D_SU2_GAUGE. */
xb_status xb_refuse_field(const char *key, const char *value, xb_error *error);

/* Both read from *text, after any blanks, and move it on. */
bool xb_scan_extent(const char **text, uint32_t *extent);
bool xb_scan_checksum(const char **text, uint32_t *checksum);

static inline uint32_t xb_word_at(const unsigned char *bytes, xb_byte_order order) {
    const uint32_t little = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return order == XB_BIG_ENDIAN ? __builtin_bswap32(little) : little;
}

static inline uint64_t xb_long_word_at(const unsigned char *bytes, xb_byte_order order) {
    const uint64_t first = xb_word_at(bytes, order), second = xb_word_at(bytes + 4, order);
    return order == XB_BIG_ENDIAN ? first << 32 | second : second << 32 | first;
}

#endif
