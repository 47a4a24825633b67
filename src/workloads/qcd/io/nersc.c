/* A NERSC file: lines of KEY = value from BEGIN_HEADER to END_HEADER, and then the links. */
#include "workloads/qcd/io/header.h"

#include "base/integer.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_HEADER_BYTES = 65536 };

static bool read_floating_point(const char *value, xb_gauge_header *header) {
    if (strncasecmp(value, "IEEE32", 6) != 0 && strncasecmp(value, "IEEE64", 6) != 0)
        return false;
    const char *order = value + 6;
    header->real_size = value[4] == '3' ? sizeof(float) : sizeof(double);
    header->order = strcasecmp(order, "BIG") == 0                                         ? XB_BIG_ENDIAN
                    : strcasecmp(order, "LITTLE") == 0 || strcasecmp(order, "SMALL") == 0 ? XB_LITTLE_ENDIAN
                                                                                          : XB_UNKNOWN_ORDER;
    return header->order != XB_UNKNOWN_ORDER || !*order;
}

/* Keys that do not matter here may hold anything. */
static bool read_value(const char *key, const char *value, xb_gauge_header *header) {
    if (strncasecmp(key, "DIMENSION_", 10) == 0 && key[10] >= '1' && key[10] <= '4' && !key[11])
        return xb_scan_extent(&value, &header->lattice.extent[key[10] - '1']) && !*value;
    if (strcasecmp(key, "DATATYPE") == 0) {
        header->rows = strcasecmp(value, "4D_SU3_GAUGE") == 0 ? 2 : strcasecmp(value, "4D_SU3_GAUGE_3x3") == 0 ? 3 : 0;
        return header->rows != 0;
    }
    if (strcasecmp(key, "FLOATING_POINT") == 0)
        return read_floating_point(value, header);
    if (strcasecmp(key, "CHECKSUM") == 0 && *value) {
        header->checksum_kind = XB_WORD_SUM;
        return xb_scan_checksum(&value, &header->checksum[0]) && !*value;
    }
    if (strcasecmp(key, "PLAQUETTE") == 0 && *value) {
        char *end;
        header->has_plaquette = true;
        header->plaquette = strtod(value, &end);
        return !*end && isfinite(header->plaquette);
    }
    return true;
}

static xb_status refuse_value(const char *key, const char *value, xb_error *error) {
    if (strcasecmp(key, "DATATYPE") == 0)
        return xb_refuse_field("DATATYPE", value, error);
    return XB_FAIL(error, XB_BAD_INPUT, "its header's %.20s has a value that is not understood: '%.60s'", key, value);
}

/* `text` ends with a zero, at the latest after the bytes that were read. */
static xb_status read_lines(char *text, xb_gauge_header *header, xb_error *error) {
    for (char *rest = text; rest && !header->offset;) {
        char *value = strsep(&rest, "\n");
        value[strcspn(value, "\r")] = '\0';
        const char *key = xb_trim(strsep(&value, "="));
        if (rest && strcmp(key, "END_HEADER") == 0)
            header->offset = (uint64_t)(rest - text);
        else if (rest && value && !read_value(key, xb_trim(value), header))
            return refuse_value(key, xb_trim(value), error);
    }
    return XB_OK;
}

xb_status xb_read_nersc_header(xb_open_file file, xb_gauge_header *header, xb_error *error) {
    *header = (xb_gauge_header){.format = "NERSC"};
    char *text = calloc(MAX_HEADER_BYTES + 1, 1);
    if (!text)
        return XB_OUT_OF_MEMORY(error);
    xb_status status = xb_read_exactly(file, 0, text, xb_min(MAX_HEADER_BYTES, file.bytes), error);
    if (status == XB_OK)
        status = read_lines(text, header, error);
    free(text);
    XB_TRY(status);
    if (!header->offset)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "it is truncated or damaged: its length is %" PRIu64 " bytes, and its header has no END_HEADER",
                       file.bytes);
    header->bytes = file.bytes - header->offset;
    for (int mu = 0; mu < 4; mu++)
        if (header->lattice.extent[mu] == 0)
            return XB_FAIL(error, XB_BAD_INPUT, "its header has no DIMENSION_%d", mu + 1);
    return header->rows ? XB_OK : XB_FAIL(error, XB_BAD_INPUT, "its header has no DATATYPE");
}
