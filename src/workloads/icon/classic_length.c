/* netCDF-C reads zeros past the end of a classic file, and in a grid a zero would pass for a missing neighbour. */
#include "workloads/icon/grid_file.h"

#include "base/integer.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    FILE *stream;
    uint64_t length;
    unsigned count_bytes, offset_bytes;
    bool ended;
} header;

static uint64_t read_number(header *h, unsigned bytes) {
    uint64_t number = 0;
    for (unsigned i = 0; i < bytes; i++) {
        const int byte = getc(h->stream);
        h->ended |= byte == EOF;
        number = number << 8 | (uint8_t)byte;
    }
    return number;
}

static uint64_t read_count(header *h) {
    const uint64_t count = read_number(h, h->count_bytes);
    h->ended |= count > h->length;
    return h->ended ? 0 : count;
}

/* A list starts with a tag. */
static uint64_t read_list_length(header *h) {
    read_number(h, 4);
    return read_count(h);
}

static uint64_t read_type_size(header *h) {
    static const uint8_t sizes[] = {1, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    return sizes[xb_min(read_number(h, 4), XB_COUNT(sizes) - 1)];
}

static void skip(header *h, uint64_t bytes) {
    h->ended |= fseeko(h->stream, (off_t)bytes, SEEK_CUR) != 0;
}

static xb_string read_name(header *h) {
    xb_string found = {""};
    const uint64_t length = read_count(h), kept = xb_min(length, 63);
    for (uint64_t i = 0; i < kept; i++) {
        const int letter = (int)read_number(h, 1);
        found.text[i] = (char)(isprint(letter) ? letter : '?');
    }
    skip(h, xb_round_up(length, 4) - kept);
    return found;
}

static void skip_attributes(header *h) {
    for (uint64_t left = read_list_length(h); left > 0 && !h->ended; left--) {
        read_name(h);
        const uint64_t size = read_type_size(h);
        skip(h, xb_round_up(size * read_count(h), 4));
    }
}

/* Variables that grow along the record dimension are no part of a grid, and may be empty. */
static xb_status check_variable(header *h, uint64_t record_dimension, xb_error *error) {
    const xb_string variable = read_name(h);
    bool has_records = false;
    for (uint64_t left = read_count(h); left > 0 && !h->ended; left--)
        has_records |= read_number(h, h->count_bytes) == record_dimension;
    skip_attributes(h);
    const uint64_t size = read_type_size(h), bytes = read_number(h, h->count_bytes);
    const uint64_t start = read_number(h, h->offset_bytes), present = h->length - xb_min(start, h->length);
    if (h->ended || has_records || bytes <= present)
        return XB_OK;
    return XB_FAIL(error, XB_BAD_INPUT,
                   "the file is truncated: %s lacks its values from number %" PRIu64 " of %" PRIu64 " onward",
                   variable.text, present / size + 1, bytes / size);
}

xb_status xb_check_classic_length(FILE *stream, uint64_t length, xb_error *error) {
    char magic[4];
    if (fread(magic, 1, sizeof magic, stream) != sizeof magic || memcmp(magic, "CDF", 3) != 0)
        return XB_OK;
    header h = {stream, length, .count_bytes = magic[3] == 5 ? 8 : 4, .offset_bytes = magic[3] == 1 ? 4 : 8};
    uint64_t record_dimension = UINT64_MAX;
    skip(&h, h.count_bytes); /* the number of records */
    for (uint64_t dimension = 0, count = read_list_length(&h); dimension < count && !h.ended; dimension++) {
        read_name(&h);
        if (read_number(&h, h.count_bytes) == 0)
            record_dimension = dimension;
    }
    skip_attributes(&h);
    xb_status status = XB_OK;
    xb_error later;
    for (uint64_t left = read_list_length(&h); left > 0 && !h.ended; left--)
        if (check_variable(&h, record_dimension, status == XB_OK ? error : &later) != XB_OK)
            status = XB_BAD_INPUT;
    return h.ended ? XB_FAIL(error, XB_BAD_INPUT, "the file is truncated or damaged within its header") : status;
}
