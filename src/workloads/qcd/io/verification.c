#include "workloads/qcd/io/reader.h"

#include "base/integer.h"
#include "base/interrupt.h"
#include "comm/ranks.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SU3_LIMIT 1e-4
#define PLAQUETTE_LIMIT 1e-5
enum { SITES_BETWEEN_INTERRUPTS = 1 << 18, REMEMBERED_FILES = 256 };

/* CRC-32 as in zlib, a word at a time: table k is for a byte that k more follow. */
typedef struct {
    uint32_t of[4][256];
} crc_tables;

static void fill_crc_tables(crc_tables *tables) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int k = 0; k < 4; k++) {
            for (int bit = 0; bit < 8; bit++)
                remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320 : 0);
            tables->of[k][byte] = remainder;
        }
    }
}

static uint32_t crc_of(const crc_tables *t, const unsigned char *bytes, size_t count) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < count; i += 4) {
        crc ^= xb_word_at(bytes + i, XB_LITTLE_ENDIAN);
        crc = t->of[3][crc & 255] ^ t->of[2][crc >> 8 & 255] ^ t->of[1][crc >> 16 & 255] ^ t->of[0][crc >> 24];
    }
    return ~crc;
}

static uint32_t rotated(uint32_t word, uint64_t left) {
    return word << left | word >> (-left & 31);
}

typedef struct {
    uint32_t sum, xor29, xor31;
    uint64_t first_bad_link; /* 4 site + mu */
} survey;

static survey survey_site(const xb_gauge_file *file, const crc_tables *tables, uint64_t site) {
    const xb_gauge_header *header = &file->header;
    const size_t words = xb_block_bytes(header) / 4;
    survey s = {.first_bad_link = UINT64_MAX};
    if (header->checksum_kind == XB_ROTATED_CRCS) {
        const uint32_t crc = crc_of(tables, xb_stored_block(file, site), 4 * words);
        s.xor29 = rotated(crc, site % 29), s.xor31 = rotated(crc, site % 31);
    } else if (header->checksum_kind != XB_NO_CHECKSUM) {
        const unsigned char *bytes = xb_stored_block(file, site);
        for (size_t i = 0; i < words; i++) {
            const uint32_t word = xb_word_at(bytes + 4 * i, header->order);
            s.sum += word;
            s.xor29 ^= rotated(word, (site * words + i) % 29), s.xor31 ^= rotated(word, (site * words + i) % 31);
        }
    }
    const xb_gauge_field stored = xb_stored_gauge(file);
    for (int mu = 0; mu < 4 && s.first_bad_link == UINT64_MAX; mu++)
        if (!(xb_distance_from_su3(stored.link(&stored, site, mu)) <= SU3_LIMIT))
            s.first_bad_link = 4 * site + (unsigned)mu;
    return s;
}

/* A bit of an XOR is the parity of its sum. */
static survey over_all_ranks(survey own) {
    double sums[65] = {[64] = own.sum};
    for (int bit = 0; bit < 32; bit++)
        sums[bit] = own.xor29 >> bit & 1, sums[32 + bit] = own.xor31 >> bit & 1;
    xb_sum_over_ranks(sums, XB_COUNT(sums));
    const double first_bad = -xb_largest_of_ranks(-(double)own.first_bad_link);
    survey all = {.sum = (uint32_t)(uint64_t)sums[64],
                  .first_bad_link = first_bad < 0x1p63 ? (uint64_t)first_bad : UINT64_MAX};
    for (int bit = 0; bit < 32; bit++)
        all.xor29 |= (uint32_t)sums[bit] % 2 << bit, all.xor31 |= (uint32_t)sums[32 + bit] % 2 << bit;
    return all;
}

static xb_status survey_file(const xb_gauge_file *file, survey *all, xb_error *error) {
    crc_tables tables;
    fill_crc_tables(&tables);
    const xb_share own = xb_own_share(xb_volume(&file->header.lattice));
    uint32_t sum = 0, xor29 = 0, xor31 = 0;
    uint64_t first_bad = UINT64_MAX;
    for (uint64_t first = own.first; first < own.end; first += SITES_BETWEEN_INTERRUPTS) {
        XB_TRY(xb_check_interrupt(error));
        const uint64_t end = xb_min(first + SITES_BETWEEN_INTERRUPTS, own.end);
#pragma omp parallel for schedule(static) reduction(+ : sum) reduction(^ : xor29, xor31) reduction(min : first_bad)
        for (uint64_t site = first; site < end; site++) {
            const survey s = survey_site(file, &tables, site);
            sum += s.sum, xor29 ^= s.xor29, xor31 ^= s.xor31;
            first_bad = xb_min(first_bad, s.first_bad_link);
        }
    }
    *all = over_all_ranks((survey){sum, xor29, xor31, first_bad});
    return xb_check_gauge_reads(file, error);
}

static bool is_zero(xb_su3 u) {
    for (int i = 0; i < 9; i++)
        if (u.m[i / 3][i % 3] != 0)
            return false;
    return true;
}

static xb_status refuse_link(const xb_gauge_file *file, uint64_t site, int mu, xb_error *error) {
    const xb_lattice *lattice = &file->header.lattice;
    const xb_gauge_field stored = xb_stored_gauge(file);
    const xb_su3 u = stored.link(&stored, site, mu);
    const bool crosses = xb_crosses_time_boundary(lattice, site, mu);
    if (crosses && is_zero(u) && site % xb_stride(lattice, XB_T) == 0)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "%s holds a field with open boundaries in time, whose links along t on the last slice are 0, "
                       "and xbench needs periodic links",
                       file->path);
    if (crosses && xb_is_negated_su3(u))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "%s is damaged, or holds other matrices than SU(3): some links along t on the last slice have "
                       "determinant -1, and some +1",
                       file->path);
    if (xb_is_negated_su3(u))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "%s holds other matrices than SU(3): the link along %c of site %" PRIu64 " has determinant -1; "
                       "save it without staggered phases, and with no boundary's sign but that of the last slice in t",
                       file->path, "xyzt"[mu], site);
    return XB_FAIL(error, XB_BAD_INPUT,
                   "%s is damaged, or holds other matrices: a link of site %" PRIu64 " is further than %g from SU(3)",
                   file->path, site, SU3_LIMIT);
}

static xb_status verify(const xb_gauge_file *file, double *plaquette, xb_error *error) {
    const xb_gauge_header *header = &file->header;
    const uint32_t *claimed = header->checksum;
    const char *fault = header->has_given_extents ? "is damaged, or `lattice` is not its extents" : "is damaged";
    survey s;
    XB_TRY(survey_file(file, &s, error));
    if (header->checksum_kind == XB_WORD_SUM && s.sum != claimed[0])
        return XB_FAIL(error, XB_BAD_INPUT,
                       "%s is damaged: the checksum of its links is %08" PRIx32 ", and it claims %08" PRIx32,
                       file->path, s.sum, claimed[0]);
    if (header->checksum_kind >= XB_ROTATED_WORDS && (s.xor29 != claimed[0] || s.xor31 != claimed[1]))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "%s %s: the checksum of its links is %08" PRIx32 " %08" PRIx32 ", and it claims %08" PRIx32
                       " %08" PRIx32,
                       file->path, fault, s.xor29, s.xor31, claimed[0], claimed[1]);
    if (s.first_bad_link != UINT64_MAX)
        return refuse_link(file, s.first_bad_link / 4, (int)(s.first_bad_link % 4), error);
    const xb_gauge_field stored = xb_stored_gauge(file);
    XB_TRY(xb_plaquette(&header->lattice, &stored, plaquette, error));
    XB_TRY(xb_check_gauge_reads(file, error));
    if (header->has_plaquette && !(fabs(*plaquette - header->plaquette) <= PLAQUETTE_LIMIT))
        return XB_FAIL(error, XB_BAD_INPUT, "%s is damaged: the plaquette of its links is %.8f, and it claims %.8f",
                       file->path, *plaquette, header->plaquette);
    return XB_OK;
}

xb_status xb_verify_gauge_file(const xb_gauge_file *file, double *plaquette, xb_error *error) {
    static struct {
        struct stat identity;
        xb_lattice lattice;
        double plaquette;
    } passed[REMEMBERED_FILES];
    static size_t count;
    *plaquette = NAN;
    for (size_t i = 0; i < xb_min(count, REMEMBERED_FILES); i++)
        if (xb_is_same_file(&passed[i].identity, &file->identity) &&
            memcmp(&passed[i].lattice, &file->header.lattice, sizeof passed[i].lattice) == 0)
            *plaquette = passed[i].plaquette;
    if (!isnan(xb_largest_of_ranks(*plaquette)))
        return XB_OK;
    XB_TRY(verify(file, plaquette, error));
    if (file->has_boundary_sign && xb_is_root())
        fprintf(stderr,
                "xbench: note: %s has the sign of the antiperiodic boundary in its links along t on the last "
                "slice; it is taken out, since the operators apply it\n",
                file->path);
    const size_t slot = count++ % REMEMBERED_FILES;
    passed[slot].identity = file->identity;
    passed[slot].lattice = file->header.lattice;
    passed[slot].plaquette = *plaquette;
    return XB_OK;
}
