/* Writes the default random field in the layouts of other programs, for the tests and as the fuzzer's seeds. It shares
   no indexing or checksum with the readers. */
#ifndef XB_TESTING_GAUGE_WRITER_H
#define XB_TESTING_GAUGE_WRITER_H

#include "base/real.h"
#include "base/text.h"
#include "workloads/qcd/lattice/fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t real_size;
    unsigned rows;
    bool is_big_endian;
} storage;

typedef enum { SCIDAC, ILDG, GRID_CHECKPOINT, OPENQCD } gauge_format;

typedef struct {
    gauge_format format;
    xb_lattice lattice;
    size_t real_size;
    unsigned rows;
    double (*factor)(const xb_lattice *lattice, uint64_t site, int mu); /* that multiplies a link, or NULL */
} gauge_sample;

static inline double antiperiodic_in_time(const xb_lattice *lattice, uint64_t site, int mu) {
    return mu == XB_T && xb_coordinate(lattice, site, mu) == lattice->extent[mu] - 1 ? -1 : 1;
}

static inline void append_number(xb_text *bytes, const void *number, size_t size, bool is_big_endian) {
    for (size_t k = 0; k < size; k++)
        xb_text_append(bytes, (const char *)number + (is_big_endian ? size - 1 - k : k), 1);
}

static inline void append_link(xb_text *bytes, uint64_t site, int mu, double factor, storage s) {
    const xb_gauge_field gauge = xb_random_gauge(1);
    const xb_su3 u = gauge.link(&gauge, site, mu);
    for (size_t i = 0; i < 6 * (size_t)s.rows; i++) {
        const double complex entry = factor * u.m[i / 6][i / 2 % 3];
        const xb_one_real real = xb_real_of_size(i % 2 ? cimag(entry) : creal(entry), s.real_size);
        append_number(bytes, &real, s.real_size, s.is_big_endian);
    }
}

static inline void append_sample_link(xb_text *bytes, const gauge_sample *sample, uint64_t site, int mu) {
    append_link(bytes, site, mu, sample->factor ? sample->factor(&sample->lattice, site, mu) : 1,
                (storage){sample->real_size, sample->rows, sample->format != OPENQCD});
}

static inline void append_record(xb_text *file, const char *type, const char *data, uint64_t length) {
    char name[128] = "";
    xb_print(name, sizeof name, "%s", type);
    xb_text_append(file,
                   strcmp(type, "scidac-checksum") == 0 ? "\x45\x67\x89\xab\0\1\x40\0" : "\x45\x67\x89\xab\0\1\0\0", 8);
    append_number(file, &length, sizeof length, true);
    xb_text_append(file, name, sizeof name);
    xb_text_append(file, data, length);
    xb_text_append(file, (char[8]){0}, -length % 8);
}

static inline XB_PRINTF(3) void append_xml(xb_text *file, const char *type, const char *format, ...) {
    char xml[512];
    va_list arguments;
    va_start(arguments, format);
    xb_vprint(xml, sizeof xml, format, arguments);
    va_end(arguments);
    append_record(file, type, xml, strlen(xml));
}

static inline void append_links_and_checksum(xb_text *file, const gauge_sample *sample) {
    xb_text links = {0};
    uint32_t sums[2] = {0};
    for (uint64_t site = 0; site < xb_volume(&sample->lattice); site++) {
        size_t at = links.length;
        for (int mu = 0; mu < 4; mu++)
            append_sample_link(&links, sample, site, mu);
        uint32_t crc = UINT32_MAX;
        for (; at < links.length; at++)
            for (int bit = 0; bit < 8; bit++)
                crc = crc >> 1 ^ ((crc ^ (uint32_t)(uint8_t)links.data[at] >> bit) & 1 ? 0xedb88320 : 0);
        for (unsigned k = 0; k < 2; k++) {
            const uint64_t shifted = (uint64_t)~crc << site % (29 + 2 * k);
            sums[k] ^= (uint32_t)(shifted | shifted >> 32);
        }
    }
    append_record(file, sample->format == SCIDAC ? "scidac-binary-data" : "ildg-binary-data", links.data, links.length);
    append_xml(file, "scidac-checksum", "<suma>%x</suma><sumb>%x</sumb>", sums[0], sums[1]);
    free(links.data);
}

static inline void append_lime(xb_text *file, const gauge_sample *sample) {
    const uint32_t *n = sample->lattice.extent;
    if (sample->format == SCIDAC)
        append_xml(file, "scidac-private-file-xml",
                   "<spacetime>4</spacetime><dims>%u %u %u %u </dims><volfmt>0</volfmt>", n[0], n[1], n[2], n[3]);
    else
        append_xml(
            file, "grid-format",
            "<nd>4</nd>\n <dimension>\n  <elem>%u</elem>\n  <elem>%u</elem>\n  <elem>%u</elem>\n  <elem>%u</elem>\n"
            " </dimension>\n <boundary>\n  <elem>PERIODIC</elem>\n </boundary>\n <plaquette>0</plaquette>",
            n[0], n[1], n[2], n[3]);
    append_xml(file, "scidac-private-record-xml",
               "<precision>%c</precision><colors>%d</colors><typesize>%zu</typesize><datacount>4</datacount>",
               sample->real_size == 4 ? 'F' : 'D', sample->format == SCIDAC ? 9 : 3, 18 * sample->real_size);
    if (sample->format == ILDG)
        append_xml(file, "ildg-format",
                   "<field>su3gauge</field><rows>%u</rows><precision>%zu</precision>"
                   "<lx>%u</lx><ly>%u</ly><lz>%u</lz><lt>%u</lt>",
                   sample->rows, 8 * sample->real_size, n[0], n[1], n[2], n[3]);
    append_links_and_checksum(file, sample);
}

static inline void append_openqcd(xb_text *file, const gauge_sample *sample) {
    static const int directions[] = {XB_T, 0, 1, 2};
    const xb_lattice *lattice = &sample->lattice;
    const xb_gauge_field gauge = xb_random_gauge(1);
    double plaquette = 0;
    file->failed |= xb_plaquette(lattice, &gauge, &plaquette, &(xb_error){""}) != XB_OK;
    for (int i = 0; i < 4; i++)
        append_number(file, &lattice->extent[directions[i]], sizeof(uint32_t), false);
    append_number(file, &(double){3 * plaquette}, sizeof(double), false);
    for (uint64_t count = 0; count < xb_volume(lattice); count++) {
        uint64_t site = 0, parity = 0, rest = count;
        for (int i = 3; i >= 0; i--) {
            const uint64_t coordinate = rest % lattice->extent[directions[i]];
            rest /= lattice->extent[directions[i]];
            site += coordinate * xb_stride(lattice, directions[i]);
            parity += coordinate;
        }
        for (int i = 0; i < 4 && parity % 2 == 1; i++) {
            append_sample_link(file, sample, site, directions[i]);
            append_sample_link(file, sample, xb_backward(lattice, site, directions[i]), directions[i]);
        }
    }
}

/* Frees the bytes, and tells whether they were written. */
static inline bool save_bytes(const char *path, xb_text *bytes) {
    FILE *stream = fopen(path, "wb");
    const bool written = stream && !bytes->failed && fwrite(bytes->data, 1, bytes->length, stream) == bytes->length;
    free(bytes->data);
    return stream && fclose(stream) == 0 && written;
}

static inline bool write_gauge_sample(const char *path, gauge_sample sample) {
    xb_text file = {0};
    (sample.format == OPENQCD ? append_openqcd : append_lime)(&file, &sample);
    return save_bytes(path, &file);
}

enum { GAUGE_SAMPLES = 7 };

/* Each layout, in each precision that its producer writes. */
static inline gauge_sample gauge_sample_on(xb_lattice lattice, size_t index) {
    const gauge_sample samples[GAUGE_SAMPLES] = {{SCIDAC, lattice, 8, 3, antiperiodic_in_time},
                                                 {SCIDAC, lattice, 4, 3, antiperiodic_in_time},
                                                 {ILDG, lattice, 8, 2, NULL},
                                                 {ILDG, lattice, 4, 2, NULL},
                                                 {GRID_CHECKPOINT, lattice, 8, 3, NULL},
                                                 {GRID_CHECKPOINT, lattice, 4, 3, NULL},
                                                 {OPENQCD, lattice, 8, 3, NULL}};
    return samples[index];
}

#endif
