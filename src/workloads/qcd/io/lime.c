/* An ILDG or SciDAC file, or a checkpoint of Grid: LIME records, each with a big-endian header and padded to 8 bytes.
   Writers' XML is not always well formed, so it is only scanned for tags. */
#include "workloads/qcd/io/header.h"

#include "base/integer.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum {
    RECORD_HEADER_BYTES = 144,
    FLAGS_AT = 6,
    ENDS_MESSAGE = 0x40,
    TYPE_AT = 16,
    MAX_XML_BYTES = 16384,
    MAX_RECORDS = 10000
};
enum { MAGIC = 0x456789ab };

typedef struct {
    char text[64];
} element_text;

/* What the records so far have said. */
typedef struct {
    xb_gauge_header *header;
    /* The SciDAC record that describes the field says that a site has `datacount` items of `typesize` bytes. */
    element_text datatype;
    uint32_t colours, typesize, datacount;
} description;

static const char *after_tag(const char *xml, const char *tag) {
    const char *at = strstr(xml, tag);
    return at ? at + strlen(tag) : "";
}

static element_text text_after(const char *xml, const char *tag) {
    const char *at = after_tag(xml, tag);
    at += strspn(at, " \t\r\n");
    element_text element;
    xb_print(element.text, sizeof element.text, "%.*s", (int)strcspn(at, "<\r\n"), at);
    xb_trim(element.text);
    return element;
}

/* Gives 0 if the tag or its number is missing. */
static uint32_t number_after(const char *xml, const char *tag) {
    uint32_t number;
    return xb_scan_extent(&(const char *){after_tag(xml, tag)}, &number) ? number : 0;
}

static xb_status take_extents(xb_gauge_header *header, const xb_lattice *found, xb_error *error) {
    for (int mu = 0; mu < 4; mu++)
        if (found->extent[mu] == 0)
            return XB_OK;
    if (header->lattice.extent[0] && memcmp(&header->lattice, found, sizeof *found) != 0)
        return XB_FAIL(error, XB_BAD_INPUT, "its records disagree on the extents: %s and %s",
                       xb_show_lattice(&header->lattice).text, xb_show_lattice(found).text);
    header->lattice = *found;
    return XB_OK;
}

static xb_status check_dimensions(uint32_t dimensions, xb_error *error) {
    if (dimensions == 0 || dimensions == 4)
        return XB_OK;
    return XB_FAIL(error, XB_BAD_INPUT, "it holds a field in %u dimensions, and xbench needs a gauge field in 4",
                   dimensions);
}

static xb_status read_ildg_format(const char *xml, description *d, xb_error *error) {
    const element_text field = text_after(xml, "<field>");
    if (field.text[0] && strcasecmp(field.text, "su3gauge") != 0)
        return xb_refuse_field("field", field.text, error);
    const uint32_t bits = number_after(xml, "<precision>"), rows = number_after(xml, "<rows>");
    if (rows == 1 || rows > 3)
        return XB_FAIL(error, XB_BAD_INPUT, "it stores %u rows of each link, and xbench needs 2 or 3", rows);
    d->header->rows = rows ? rows : 3;
    if (bits == 32 || bits == 64)
        d->header->real_size = bits / 8;
    const xb_lattice found = {
        {number_after(xml, "<lx>"), number_after(xml, "<ly>"), number_after(xml, "<lz>"), number_after(xml, "<lt>")}};
    return take_extents(d->header, &found, error);
}

static xb_status read_grid_format(const char *xml, description *d, xb_error *error) {
    XB_TRY(check_dimensions(number_after(xml, "<nd>"), error));
    const char *at = after_tag(xml, "<dimension>");
    xb_lattice found;
    for (int mu = 0; mu < 4; mu++, at = after_tag(at, "<elem>"))
        found.extent[mu] = number_after(at, "<elem>");
    return take_extents(d->header, &found, error);
}

/* Of a set of partial files, only the first file has a volfmt, and every file lists its sites. */
static xb_status refuse_part(const char *xml, description *d, xb_error *error) {
    (void)xml, (void)d;
    return XB_FAIL(error, XB_BAD_INPUT,
                   "it is a part of a multi-file set: save the field as a single file, as MILC's save_serial_scidac "
                   "and QIO_SINGLEFILE do");
}

static xb_status read_scidac_file(const char *xml, description *d, xb_error *error) {
    if (number_after(xml, "<volfmt>") != 0)
        return refuse_part(xml, d, error);
    XB_TRY(check_dimensions(number_after(xml, "<spacetime>"), error));
    const char *at = after_tag(xml, "<dims>");
    xb_lattice found;
    for (int mu = 0; mu < 4; mu++)
        if (!xb_scan_extent(&at, &found.extent[mu]))
            return XB_OK;
    return take_extents(d->header, &found, error);
}

static xb_status read_scidac_record(const char *xml, description *d, xb_error *error) {
    (void)error;
    const char letter = text_after(xml, "<precision>").text[0];
    if (letter == 'F' || letter == 'D')
        d->header->real_size = letter == 'F' ? sizeof(float) : sizeof(double);
    d->datatype = text_after(xml, "<datatype>");
    d->colours = number_after(xml, "<colors>");
    d->typesize = number_after(xml, "<typesize>");
    d->datacount = number_after(xml, "<datacount>");
    return XB_OK;
}

static xb_status read_checksum(const char *xml, description *d, xb_error *error) {
    d->header->checksum_kind = XB_ROTATED_CRCS;
    if (!xb_scan_checksum(&(const char *){after_tag(xml, "<suma>")}, &d->header->checksum[0]) ||
        !xb_scan_checksum(&(const char *){after_tag(xml, "<sumb>")}, &d->header->checksum[1]))
        return XB_FAIL(error, XB_BAD_INPUT, "its checksum record is damaged");
    return XB_OK;
}

/* Whether a site has four matrices with so many entries, in either precision, as four items or as one. */
static bool has_four_matrices(const description *d, uint64_t entries) {
    const uint64_t site_bytes = (uint64_t)d->typesize * d->datacount, reals = entries * 2 * 4;
    return (d->datacount == 4 || d->datacount == 1) &&
           (site_bytes == reals * sizeof(float) || site_bytes == reals * sizeof(double));
}

/* The sizes decide: writers name the datatype as they like, and QUDA has given links 9 colours. */
static xb_status check_datatype(const description *d, xb_error *error) {
    if (!d->typesize || !d->datacount || has_four_matrices(d, 9) || has_four_matrices(d, 3 * (uint64_t)d->header->rows))
        return XB_OK;
    if (d->datacount == 4 && has_four_matrices(d, (uint64_t)d->colours * d->colours))
        return XB_FAIL(error, XB_BAD_INPUT, "its datatype is '%s': it holds %s(%u), and xbench needs SU(3)",
                       d->datatype.text, d->colours == 1 ? "U" : "SU", d->colours);
    return XB_FAIL(error, XB_BAD_INPUT,
                   "it holds no gauge field: its datatype is '%s', with %u of %u bytes at a site, and xbench needs 4 "
                   "SU(3) matrices",
                   d->datatype.text, d->datacount, d->typesize);
}

static xb_status read_record(xb_open_file file, const char *type, uint64_t offset, uint64_t bytes, description *d,
                             xb_error *error) {
    static const struct {
        const char *type;
        xb_status (*read)(const char *xml, description *d, xb_error *error);
    } readers[] = {{"ildg-format", read_ildg_format},
                   {"etmc-propagator-format", read_ildg_format}, /* a propagator, read only to be refused */
                   {"grid-format", read_grid_format},
                   {"scidac-private-file-xml", read_scidac_file},
                   {"scidac-sitelist", refuse_part},
                   {"scidac-private-record-xml", read_scidac_record},
                   {"scidac-checksum", read_checksum}};
    if (strcmp(type, "ildg-binary-data") == 0 || strcmp(type, "scidac-binary-data") == 0) {
        if (d->header->offset)
            return XB_FAIL(error, XB_BAD_INPUT, "it holds more than one field");
        d->header->offset = offset, d->header->bytes = bytes;
        return check_datatype(d, error);
    }
    for (size_t i = 0; i < XB_COUNT(readers); i++)
        if (strcmp(type, readers[i].type) == 0) {
            char xml[MAX_XML_BYTES + 1] = "";
            XB_TRY(xb_read_exactly(file, offset, xml, xb_min(bytes, MAX_XML_BYTES), error));
            return readers[i].read(xml, d, error);
        }
    return XB_OK;
}

xb_status xb_read_lime_header(xb_open_file file, xb_gauge_header *header, xb_error *error) {
    *header = (xb_gauge_header){.format = "LIME", .rows = 3, .order = XB_BIG_ENDIAN};
    description d = {.header = header};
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
        if (records == MAX_RECORDS)
            return XB_FAIL(error, XB_BAD_INPUT, "it has more than %d records", MAX_RECORDS);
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
        XB_TRY(read_record(file, (const char *)record + TYPE_AT, at, bytes, &d, error));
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
