/* An ILDG or SciDAC file: LIME records, each with a big-endian header and padded to 8 bytes. Writers' XML is not always
   well formed, so it is only scanned for tags. */
#include "gauge_file/header.h"

#include "base/integer.h"

#include <inttypes.h>
#include <string.h>

enum {
    RECORD_HEADER_BYTES = 144,
    FLAGS_AT = 6,
    ENDS_MESSAGE = 0x40,
    TYPE_AT = 16,
    LONGEST_XML = 16384,
    MOST_RECORDS = 10000
};
enum { MAGIC = 0x456789ab };

static const char *after_tag(const char *xml, const char *tag) {
    const char *at = strstr(xml, tag);
    return at ? at + strlen(tag) : "";
}

static xb_status take_extents(xb_gauge_header *header, const xb_lattice *found, xb_error *error) {
    if (header->lattice.extent[0] && memcmp(&header->lattice, found, sizeof *found) != 0)
        return XB_FAIL(error, XB_BAD_INPUT, "its records disagree on the extents: %s and %s",
                       xb_show_lattice(&header->lattice).text, xb_show_lattice(found).text);
    header->lattice = *found;
    return XB_OK;
}

static xb_status read_ildg_format(const char *xml, xb_gauge_header *header, xb_error *error) {
    static const char *const tags[] = {"<lx>", "<ly>", "<lz>", "<lt>"};
    uint32_t bits;
    if (xb_scan_extent(&(const char *){after_tag(xml, "<precision>")}, &bits) && (bits == 32 || bits == 64))
        header->real_size = bits / 8;
    xb_lattice found;
    for (int mu = 0; mu < 4; mu++)
        if (!xb_scan_extent(&(const char *){after_tag(xml, tags[mu])}, &found.extent[mu]))
            return XB_OK;
    return take_extents(header, &found, error);
}

static xb_status read_scidac_extents(const char *xml, xb_gauge_header *header, xb_error *error) {
    const char *at = after_tag(xml, "<dims>");
    xb_lattice found;
    for (int mu = 0; mu < 4; mu++)
        if (!xb_scan_extent(&at, &found.extent[mu]))
            return XB_OK;
    return take_extents(header, &found, error);
}

static xb_status read_scidac_precision(const char *xml, xb_gauge_header *header, xb_error *error) {
    (void)error;
    const char letter = *after_tag(xml, "<precision>");
    if (letter == 'F' || letter == 'D')
        header->real_size = letter == 'F' ? sizeof(float) : sizeof(double);
    return XB_OK;
}

static xb_status read_checksum(const char *xml, xb_gauge_header *header, xb_error *error) {
    header->checksum_kind = XB_ROTATED_CRCS;
    if (!xb_scan_checksum(&(const char *){after_tag(xml, "<suma>")}, &header->checksum[0]) ||
        !xb_scan_checksum(&(const char *){after_tag(xml, "<sumb>")}, &header->checksum[1]))
        return XB_FAIL(error, XB_BAD_INPUT, "its checksum record is damaged");
    return XB_OK;
}

static xb_status read_record(xb_open_file file, const char *type, uint64_t offset, uint64_t bytes,
                             xb_gauge_header *header, xb_error *error) {
    static const struct {
        const char *type;
        xb_status (*read)(const char *xml, xb_gauge_header *header, xb_error *error);
    } readers[] = {{"ildg-format", read_ildg_format},
                   {"scidac-private-file-xml", read_scidac_extents},
                   {"scidac-private-record-xml", read_scidac_precision},
                   {"scidac-checksum", read_checksum}};
    if (strcmp(type, "ildg-binary-data") == 0 || strcmp(type, "scidac-binary-data") == 0) {
        if (header->offset)
            return XB_FAIL(error, XB_BAD_INPUT, "it holds more than one field");
        header->offset = offset, header->bytes = bytes;
    }
    for (size_t i = 0; i < XB_COUNT(readers); i++)
        if (strcmp(type, readers[i].type) == 0) {
            char xml[LONGEST_XML + 1] = "";
            XB_TRY(xb_read_exactly(file, offset, xml, xb_min(bytes, LONGEST_XML), error));
            return readers[i].read(xml, header, error);
        }
    return XB_OK;
}

xb_status xb_read_lime_header(xb_open_file file, xb_gauge_header *header, xb_error *error) {
    *header = (xb_gauge_header){.format = "LIME", .rows = 3, .order = XB_BIG_ENDIAN};
    uint64_t at = 0;
    bool checksum_is_due = false;
    for (int records = 0; at < file.bytes; records++) {
        unsigned char record[RECORD_HEADER_BYTES + 1] = {0};
        if (header->offset && file.bytes - at < RECORD_HEADER_BYTES)
            return XB_FAIL(error, XB_BAD_INPUT,
                           "it is truncated or too long: its length leaves %" PRIu64
                           " bytes after its last whole record",
                           file.bytes - at);
        XB_TRY(xb_read_exactly(file, at, record, RECORD_HEADER_BYTES, error));
        if (records == MOST_RECORDS)
            return XB_FAIL(error, XB_BAD_INPUT, "it has more than %d records", MOST_RECORDS);
        if (xb_word_at(record, XB_BIG_ENDIAN) != MAGIC)
            return XB_FAIL(error, XB_BAD_INPUT,
                           "no record starts at byte %" PRIu64
                           ": it is damaged there, or the length of the record before is wrong",
                           at);
        const uint64_t bytes = xb_long_word_at(record + 8, XB_BIG_ENDIAN);
        at += RECORD_HEADER_BYTES;
        if (bytes > file.bytes - at)
            return XB_FAIL(error, XB_BAD_INPUT,
                           "it is truncated: a record's length is %" PRIu64 " bytes, and %" PRIu64 " are left", bytes,
                           file.bytes - at);
        XB_TRY(read_record(file, (const char *)record + TYPE_AT, at, bytes, header, error));
        checksum_is_due |= strcmp((const char *)record + TYPE_AT, "scidac-private-record-xml") == 0;
        checksum_is_due &= !(record[FLAGS_AT] & ENDS_MESSAGE);
        at += xb_round_up(bytes, 8);
    }
    if (header->offset && checksum_is_due && header->checksum_kind == XB_NO_CHECKSUM)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "it is truncated: its length ends within a SciDAC message, before the checksum");
    return header->offset ? XB_OK
                          : XB_FAIL(error, XB_BAD_INPUT,
                                    "it is truncated, or holds no gauge field: its length is %" PRIu64
                                    " bytes, with no ildg-binary-data or scidac-binary-data record",
                                    file.bytes);
}
