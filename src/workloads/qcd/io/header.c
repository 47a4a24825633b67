#include "workloads/qcd/io/header.h"

#include "base/integer.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MILC_MAGIC = 20103, MILC_HEADER_BYTES = 96, LIME_MAGIC = 0x456789ab, GZIP_MAGIC = 0x1f8b };

xb_status xb_read_exactly(xb_open_file file, uint64_t offset, void *to, size_t bytes, xb_error *error) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t got = pread(file.descriptor, (char *)to + done, bytes - done, (off_t)(offset + done));
        if (got == 0)
            return XB_FAIL(error, XB_BAD_INPUT,
                           "it is truncated: its length is %" PRIu64 " bytes, and at least %" PRIu64 " are needed",
                           xb_min(file.bytes, offset + done), offset + bytes);
        if (got < 0 && errno != EINTR)
            return XB_FAIL(error, XB_BAD_INPUT, "cannot read it: %s", strerror(errno));
        done += got > 0 ? (size_t)got : 0;
    }
    return XB_OK;
}

static bool scan_number(const char **text, int base, uint32_t *number) {
    *text += strspn(*text, " \t\r\n");
    if (!isxdigit((unsigned char)**text))
        return false;
    char *end;
    const unsigned long long wide = strtoull(*text, &end, base);
    const bool found = end != *text && wide <= UINT32_MAX && !isalnum((unsigned char)*end);
    *number = (uint32_t)wide;
    *text = end + strspn(end, " \t\r\n");
    return found;
}

bool xb_scan_extent(const char **text, uint32_t *extent) {
    return scan_number(text, 10, extent) && *extent > 0;
}

bool xb_scan_checksum(const char **text, uint32_t *checksum) {
    return scan_number(text, 16, checksum);
}

xb_status xb_refuse_field(const char *key, const char *value, xb_error *error) {
    const char *group = strcasestr(value, "su");
    const unsigned long colours = group && isdigit((unsigned char)group[2]) ? strtoul(group + 2, NULL, 10) : 3;
    if (colours != 3)
        return XB_FAIL(error, XB_BAD_INPUT, "its %s is '%.60s': it holds SU(%lu), and xbench needs SU(3)", key, value,
                       colours);
    return XB_FAIL(error, XB_BAD_INPUT, "its %s is '%.60s', and xbench needs an SU(3) gauge field in four dimensions",
                   key, value);
}

/* A MILC header has the magic number, four extents, a date, the order of the sites, and two checksums. */
static xb_status read_milc_header(xb_open_file file, xb_byte_order order, xb_gauge_header *header, xb_error *error) {
    unsigned char bytes[MILC_HEADER_BYTES];
    *header = (xb_gauge_header){.format = "MILC", .offset = sizeof bytes, .real_size = 4, .rows = 3, .order = order};
    XB_TRY(xb_read_exactly(file, 0, bytes, sizeof bytes, error));
    header->bytes = file.bytes - sizeof bytes;
    for (size_t mu = 0; mu < 4; mu++)
        if ((header->lattice.extent[mu] = xb_word_at(bytes + 4 + 4 * mu, order)) == 0)
            return XB_FAIL(error, XB_BAD_INPUT, "its header has an extent of 0");
    if (xb_word_at(bytes + 84, order) != 0)
        return XB_FAIL(error, XB_BAD_INPUT, "its sites are not in natural order: save it as a serial file");
    header->checksum[0] = xb_word_at(bytes + 88, order);
    header->checksum[1] = xb_word_at(bytes + 92, order);
    header->checksum_kind = header->checksum[0] || header->checksum[1] ? XB_ROTATED_WORDS : XB_NO_CHECKSUM;
    return XB_OK;
}

xb_status xb_check_gauge_length(xb_gauge_header *header, xb_error *error) {
    const uint32_t *extent = header->lattice.extent;
    /* The size is computed in floating point, since a damaged header may claim anything. */
    const double reals = (double)extent[0] * extent[1] * extent[2] * extent[3] * 4 * header->rows * 6;
    if (header->real_size == 0)
        header->real_size = (double)header->bytes > reals * sizeof(float) ? sizeof(double) : sizeof(float);
    const double needed = reals * (double)header->real_size;
    if (needed == (double)header->bytes)
        return XB_OK;
    return XB_FAIL(error, XB_BAD_INPUT,
                   "%s: the length of its links is %" PRIu64 " bytes, but %s sites of %u rows in fp%zu need %.0f",
                   needed > (double)header->bytes ? "it is truncated, or the extents are wrong" : "it is too long",
                   header->bytes, xb_show_lattice(&header->lattice).text, header->rows, 8 * header->real_size, needed);
}

static xb_status read_by_content(xb_open_file file, xb_gauge_header *header, xb_error *error) {
    static const char nersc_magic[] = "BEGIN_HEADER";
    unsigned char start[16] = {0};
    XB_TRY(xb_read_exactly(file, 0, start, xb_min(sizeof start, file.bytes), error));
    if (memcmp(start, nersc_magic, strlen(nersc_magic)) == 0)
        return xb_read_nersc_header(file, header, error);
    if (xb_word_at(start, XB_BIG_ENDIAN) == LIME_MAGIC)
        return xb_read_lime_header(file, header, error);
    for (xb_byte_order order = XB_BIG_ENDIAN; order <= XB_LITTLE_ENDIAN; order++)
        if (xb_word_at(start, order) == MILC_MAGIC)
            return read_milc_header(file, order, header, error);
    if (xb_starts_as_openqcd(start))
        return xb_read_openqcd_header(file, header, error);
    if (xb_word_at(start, XB_BIG_ENDIAN) >> 16 == GZIP_MAGIC)
        return XB_FAIL(error, XB_BAD_INPUT, "it is compressed: unpack it with gunzip");
    return XB_FAIL(error, XB_BAD_INPUT,
                   "it is not a NERSC, ILDG, SciDAC, MILC or openQCD gauge file (its length is %" PRIu64 " bytes)",
                   file.bytes);
}

xb_status xb_read_gauge_header(xb_open_file file, xb_gauge_header *header, xb_error *error) {
    *header = (xb_gauge_header){0};
    xb_status status = read_by_content(file, header, error);
    if (status == XB_OK && header->lattice.extent[0] != 0)
        status = xb_check_gauge_length(header, error);
    return status == XB_OK || !header->format ? status : XB_WRAP(error, status, "%s file", header->format);
}
