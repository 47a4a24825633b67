/* Gauge files: the public ones, ones written here, and damaged copies of both. */
#include "support/gauge_writer.h"
#include "support/ranks.h"

#include "base/text.h"
#include "workloads/qcd/io/reader.h"

#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define RUN XBENCH " deck.ini --backend cpu --out r.json"

static void write_deck(const char *gauge, const char *keys) {
    char deck[2 * PATH_MAX];
    xb_print(deck, sizeof deck, BRIEF_RUN_ALONE "[staggered.dslash]\nsource = formula\ngauge = %s\n%s", gauge, keys);
    write_file("deck.ini", deck);
}

static const cJSON *run_on(const char *gauge, const char *keys) {
    write_deck(gauge, keys);
    expect_exit(0, RUN);
    return take_result("r.json");
}

static void expect_refusal(const char *gauge, const char *keys, const char *cause) {
    write_deck(gauge, keys);
    expect_exit(2, RUN);
    assert_contains(err, "deck.ini:");
    assert_contains(err, cause);
    assert_false(exists("r.json"));
}

static void assert_same_field(const cJSON *entry, const cJSON *expected, double tolerance) {
    const cJSON *found = xb_json_get(entry, "observables");
    assert_near(xb_json_number(found, "plaquette"), xb_json_number(expected, "plaquette"), 1e-3 * tolerance);
    for (int part = 0; part < 2; part++)
        assert_near(element_of(found, "probe", part), element_of(expected, "probe", part), tolerance);
}

static void copy_public_file(const char *name) {
    expect_exit(0, "cat '%s/%s' > field", data_or_skip("gauge"), name);
}

TEST(public_files_give_the_published_plaquette_and_probe) {
    const cJSON *entries = parse_file(data_or_skip("gauge/reference.json")), *entry;
    int files = 0;
    cJSON_ArrayForEach (entry, entries) {
        if (!xb_json_get(entry, "format"))
            continue;
        copy_public_file(xb_json_text(entry, "gauge"));
        const cJSON *result = run_on("field", files++ % 2 ? "links = 8\ntemporal_gauge = on" : "links = 18");
        assert_string_equal(parameter_of(case_at(result, 0), "lattice"), xb_json_text(entry, "lattice"));
        assert_same_field(case_at(result, 0), entry, 1e-9);
    }
    assert_int_equal(files, 11);
}

static void flip_bits(long offset, int bits) {
    FILE *stream = fopen("field", "r+b");
    EXPECT(stream && fseek(stream, offset, SEEK_SET) == 0, "cannot open the field");
    const int byte = fgetc(stream);
    EXPECT(fseek(stream, offset, SEEK_SET) == 0 && fputc(byte ^ bits, stream) != EOF && fclose(stream) == 0,
           "cannot write");
}

TEST(one_changed_bit_or_a_cut_is_refused) {
    static const char *const names[] = {"szin_6666.nersc",  "nersc.l8t4b3360",         "lat.sample.l4444",
                                        "lat.sample.l4448", "lat.sample.l4444.scidac", "pyquda_weak_field_4448.lime"};
    static const off_t lengths[] = {70000, 300, 50, 3, 0};
    for (size_t i = 0; i < XB_COUNT(names); i++) {
        copy_public_file(names[i]);
        flip_bits(40000 + (long)i, 1);
        expect_refusal("field", "", "the checksum of its links");
        for (size_t cut = 0; cut < XB_COUNT(lengths); cut++) {
            assert_int_equal(truncate("field", lengths[cut]), 0);
            expect_refusal("field", "", "length");
        }
    }
    copy_public_file("lat.sample.l4448.foreign");
    flip_bits(40000, 0x10);
    expect_refusal("field", "", "from SU(3)");
    copy_public_file("lat.sample.l4444.ildg");
    assert_int_equal(truncate("field", 76057), 0);
    expect_refusal("field", "", "1 bytes after its last whole record");
    assert_int_equal(truncate("field", 76056), 0);
    expect_refusal("field", "", "before the checksum");
}

TEST(headers_that_claim_too_much_are_refused) {
    static const struct {
        const char *name;
        long offset;
        const char *cause;
    } table[] = {{"lat.sample.l4448", 4, "2130706436x4x4x8 sites"},
                 {"lat.sample.l4448", 87, "natural order"},
                 {"lat.sample.l4444.ildg", 8, "a record's length is 9151314442816848021 bytes"},
                 {"lat.sample.l4444.ildg", 15, "no record starts"}};
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        copy_public_file(table[i].name);
        flip_bits(table[i].offset, 0x7f);
        expect_refusal("field", "", table[i].cause);
    }
}

/* The default random field, or `times` copies of it along t. Returns the sum of the words. */
static uint32_t write_links(FILE *stream, uint64_t sites, unsigned times, storage s) {
    uint32_t sum = 0;
    for (uint64_t link = 0; link < 4 * sites * times; link++) {
        xb_text bytes = {0};
        append_link(&bytes, link / 4 % sites, (int)(link % 4), 1, s);
        for (size_t i = 0; i < bytes.length; i++)
            sum += (uint32_t)(uint8_t)bytes.data[i] << 8 * (s.is_big_endian ? 3 - i % 4 : i % 4);
        assert_int_equal(fwrite(bytes.data, 1, bytes.length, stream), bytes.length);
        free(bytes.data);
    }
    return sum;
}

#define EXTENTS "DIMENSION_4=4\n DIMENSION_2   =  2\r\nDIMENSION_1 = 6\nDIMENSION_3 = 4\n"
enum { SITES = 6 * 2 * 4 * 4 };

static void write_nersc(const char *lines, uint64_t sites, unsigned times, storage s) {
    FILE *stream = fopen("field", "wb");
    EXPECT(stream, "cannot write the field");
    fprintf(stream, "BEGIN_HEADER\nCHECKSUM = 00000000\nDATATYPE = 4D_SU3_GAUGE%s\n%s\nEND_HEADER\n",
            s.rows == 3 ? "_3x3" : "", lines);
    const uint32_t sum = write_links(stream, sites, times, s);
    rewind(stream);
    fprintf(stream, "BEGIN_HEADER\nCHECKSUM = %8x", sum);
    assert_int_equal(fclose(stream), 0);
}

static const cJSON *generated_field(void) {
    return xb_json_get(case_at(run_on("random", "lattice = 6x2x4x4"), 0), "observables");
}

TEST(nersc_files_are_read_in_every_storage) {
    static const struct {
        const char *lines;
        storage s;
    } table[] = {{EXTENTS "FLOATING_POINT = IEEE64LITTLE", {8, 2, false}},
                 {EXTENTS "FLOATING_POINT = IEEE32SMALL", {4, 3, false}},
                 {EXTENTS "FLOATING_POINT = IEEE32", {4, 2, false}},
                 {EXTENTS "FLOATING_POINT = IEEE32", {4, 3, true}},
                 {EXTENTS "FLOATING_POINT = IEEE64", {8, 3, false}},
                 {EXTENTS "LABEL = a = b", {8, 2, true}}};
    const cJSON *expected = generated_field();
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        write_nersc(table[i].lines, SITES, 1, table[i].s);
        assert_same_field(case_at(run_on("field", ""), 0), expected, table[i].s.real_size == 4 ? 1e-5 : 1e-11);
    }
}

TEST(bad_nersc_headers_are_refused) {
    static const char *const table[][2] = {
        {EXTENTS "PLAQUETTE = 0.5", "the plaquette of its links is"},
        {EXTENTS "FLOATING_POINT = IEEE64LITTLE", "the checksum"},
        {EXTENTS "FLOATING_POINT = VAX", "FLOATING_POINT has a value that is not understood: 'VAX'"},
        {EXTENTS "DATATYPE = 4D_SU2_GAUGE", "DATATYPE is '4D_SU2_GAUGE': it holds SU(2), and xbench needs SU(3)"},
        {EXTENTS "DATATYPE = 4D_SU4_GAUGE_4x4", "it holds SU(4)"},
        {EXTENTS "DATATYPE = 4D_U1_GAUGE", "DATATYPE is '4D_U1_GAUGE', and xbench needs an SU(3) gauge field"},
        {EXTENTS "DIMENSION_1 = 4000000000", "it is truncated, or the extents are wrong"},
        {EXTENTS "DIMENSION_1 = 4294967302", "DIMENSION_1 has a value"},
        {EXTENTS "DIMENSION_1 = 4", "it is too long"},
        {"DIMENSION_1 = 6", "no DIMENSION_2"},
    };
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        write_nersc(table[i][0], SITES, 1, (storage){8, 3, true});
        expect_refusal("field", "", table[i][1]);
    }
    expect_exit(0, "mkfifo pipe; gzip field");
    expect_refusal("pipe", "", "not a regular file");
    expect_refusal(".", "", "not a regular file");
    expect_refusal("field.gz", "", "gunzip");
    expect_refusal("deck.ini", "", "not a NERSC, ILDG, SciDAC, MILC or openQCD gauge file");
    expect_refusal("field", "", "No such file");
}

TEST(a_file_tiles_the_lattices_that_it_divides) {
    write_nersc(EXTENTS "DIMENSION_4 = 8", SITES, 2, (storage){8, 3, true});
    const cJSON *doubled = xb_json_get(case_at(run_on("field", ""), 0), "observables");
    write_nersc(EXTENTS, SITES, 1, (storage){8, 3, true});
    const cJSON *result = run_on("field", "lattice = 6x2x4x8, 8x2x4x4, 12x6x8x4");
    assert_same_field(case_at(result, 0), doubled, 1e-11);
    assert_string_equal(xb_json_text(case_at(result, 1), "status"), "skipped");
    assert_string_equal(xb_json_text(case_at(result, 2), "status"), "valid");
    expect_refusal("field", "lattice = 16^4",
                   "6x2x4x4 cannot tile the lattice 16x16x16x16: the nearest is 18x16x16x16");

    xb_gauge_file file;
    const xb_lattice tiled = {{12, 6, 8, 4}};
    double own, of_tiled;
    assert_ok(xb_open_gauge_file(&file, "field", &last_error));
    assert_ok(xb_fit_gauge_file(&file, &tiled, &last_error));
    assert_ok(xb_verify_gauge_file(&file, &own, &last_error));
    const xb_gauge_field gauge = xb_file_gauge(&file);
    assert_ok(xb_plaquette(&tiled, &gauge, &of_tiled, &last_error));
    assert_near(of_tiled, own, 1e-14);
    assert_int_equal(truncate("field", 1000), 0);
    assert_int_equal(xb_check_gauge_reads(&file, &last_error), XB_BAD_INPUT);
    xb_close_gauge_file(&file);
}

TEST(a_lime_file_without_extents_needs_the_lattice) {
    unsigned char header[144] = "\x45\x67\x89\xab\0\1\0\0\0\0\0\0\0\x01\xb0\0ildg-binary-data";
    FILE *stream = fopen("field", "wb");
    EXPECT(stream && fwrite(header, sizeof header, 1, stream) == 1, "cannot write the field");
    write_links(stream, SITES, 1, (storage){8, 3, true});
    assert_int_equal(fclose(stream), 0);
    expect_refusal("field", "", "does not give its extents: set `lattice`");
    expect_refusal("field", "lattice = 4^4", "4x4x4x4 sites");
    assert_same_field(case_at(run_on("field", "lattice = 6x2x4x4"), 0), generated_field(), 1e-11);
}

static const xb_lattice uneven = {{6, 2, 4, 8}};

TEST(other_producers_layouts_give_the_field_that_was_written) {
    const cJSON *expected = xb_json_get(case_at(run_on("random", "lattice = 6x2x4x8"), 0), "observables");
    for (size_t i = 0; i < GAUGE_SAMPLES; i++) {
        const gauge_sample sample = gauge_sample_on(uneven, i);
        assert_true(write_gauge_sample("field", sample));
        const cJSON *result = run_on("field", "links = 18, 8");
        assert_string_equal(parameter_of(case_at(result, 0), "lattice"), "6x2x4x8");
        assert_same_field(case_at(result, 0), expected, sample.real_size == 4 ? 1e-4 : 1e-11);
        const char *note = strstr(err, "antiperiodic boundary");
        assert_true(sample.factor ? note && !strstr(note + 1, "antiperiodic boundary") : !note);
        expect_refusal("field", "lattice = 8x2x4x6", "6x2x4x8 cannot tile");
        flip_bits(40000, 1);
        flip_bits(40007, 0x40);
        expect_refusal("field", "", sample.format == OPENQCD ? "from SU(3)" : "the checksum of its links");
        assert_int_equal(truncate("field", 30000), 0);
        expect_refusal("field", "", "it is truncated");
    }
    assert_true(write_gauge_sample("field", (gauge_sample){OPENQCD, uneven, 8, 3, NULL}));
    flip_bits(22, 0x10);
    expect_refusal("field", "", "the plaquette of its links");
}

TEST(a_tiled_file_loses_the_boundarys_sign_in_every_copy) {
    assert_true(write_gauge_sample("field", (gauge_sample){SCIDAC, uneven, 8, 3, NULL}));
    const cJSON *expected = xb_json_get(case_at(run_on("field", "lattice = 6x4x4x16"), 0), "observables");
    assert_true(write_gauge_sample("field", (gauge_sample){SCIDAC, uneven, 8, 3, antiperiodic_in_time}));
    assert_same_field(case_at(run_on("field", "lattice = 6x4x4x16"), 0), expected, 1e-11);
}

TEST(ranks_read_other_producers_layouts_on_any_process_grid) {
    static const char *const grids[] = {"1x1x1x4", "2x1x1x2", "1x2x2x1"};
    mpirun_or_skip();
    const cJSON *expected = xb_json_get(case_at(run_on("random", "lattice = 8x4x12x8"), 0), "observables");
    xb_text deck = {0};
    xb_text_printf(&deck, ONE_SAMPLE);
    for (size_t i = 0; i < GAUGE_SAMPLES; i += 2) {
        const char name[] = {(char)('a' + i), '\0'};
        assert_true(write_gauge_sample(name, gauge_sample_on((xb_lattice){{8, 4, 12, 8}}, i)));
        for (size_t g = 0; g < XB_COUNT(grids); g++)
            xb_text_printf(&deck, "[staggered.dslash %s%zu]\nsource = formula\ngauge = %s\nprocess_grid = %s\n", name,
                           g, name, grids[g]);
    }
    assert_true(save_bytes("deck.ini", &deck));
    const cJSON *result = run_on_ranks(0, 4, "--backend cpu");
    assert_int_equal(case_count(result), 12);
    for (int i = 0; i < case_count(result); i++)
        assert_same_field(case_at(result, i), expected, 1e-10);
}

static double antiperiodic_in_x(const xb_lattice *lattice, uint64_t site, int mu) {
    return mu == 0 && xb_coordinate(lattice, site, mu) == lattice->extent[mu] - 1 ? -1 : 1;
}

static double negated_on_the_first_slice(const xb_lattice *lattice, uint64_t site, int mu) {
    return mu == XB_T && site < xb_stride(lattice, XB_T) ? -1 : 1;
}

static double antiperiodic_at_odd_x(const xb_lattice *lattice, uint64_t site, int mu) {
    return site % 2 ? antiperiodic_in_time(lattice, site, mu) : 1;
}

static double antiperiodic_at_even_x(const xb_lattice *lattice, uint64_t site, int mu) {
    return site % 2 ? 1 : antiperiodic_in_time(lattice, site, mu);
}

static double open_in_time(const xb_lattice *lattice, uint64_t site, int mu) {
    return antiperiodic_in_time(lattice, site, mu) > 0;
}

TEST(other_signs_and_boundaries_are_refused) {
    const struct {
        gauge_sample sample;
        const char *cause;
    } table[] = {{{SCIDAC, uneven, 8, 3, antiperiodic_in_x}, "along x of site 5 has determinant -1"},
                 {{SCIDAC, uneven, 4, 3, negated_on_the_first_slice}, "along t of site 0 has determinant -1"},
                 {{SCIDAC, uneven, 8, 3, antiperiodic_at_odd_x}, "determinant -1, and some +1"},
                 {{SCIDAC, uneven, 8, 3, antiperiodic_at_even_x}, "determinant -1, and some +1"},
                 {{OPENQCD, uneven, 8, 3, open_in_time}, "open boundaries in time"}};
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        assert_true(write_gauge_sample("field", table[i].sample));
        expect_refusal("field", "", table[i].cause);
    }
}

#define SCIDAC_ITEMS(datatype, colours, size, count)                                                                   \
    "scidac-private-record-xml", "<datatype>" datatype "</datatype><colors>" #colours "</colors><typesize>" #size      \
                                 "</typesize><datacount>" #count "</datacount>"

TEST(a_lime_file_of_something_else_says_what_it_holds) {
    static const char *const table[][3] = {
        {"ildg-format", "<field>su2gauge</field>", "it holds SU(2), and xbench needs SU(3)"},
        {"ildg-format", "<field>\n su4gauge\n</field><rows>3</rows>", "'su4gauge': it holds SU(4)"},
        {"ildg-format", "<field>sp4gauge</field>", "its field is 'sp4gauge'"},
        {"ildg-format", "<field>su3gauge</field><rows>1</rows>", "stores 1 rows"},
        {"etmc-propagator-format", "<field>diracFermion</field>", "its field is 'diracFermion'"},
        {SCIDAC_ITEMS("QDP_F2_ColorMatrix", 2, 32, 4), "it holds SU(2), and xbench needs SU(3)"},
        {SCIDAC_ITEMS("USQCD_F3_ColorVector", 3, 24, 1), "no gauge field: its datatype is 'USQCD_F3_ColorVector'"},
        {SCIDAC_ITEMS("QDP_D3_ColorVector", 3, 48, 12), "no gauge field"},
        {SCIDAC_ITEMS("QDP_D3_ColorVector", 3, 48, 4), "no gauge field"},
        {SCIDAC_ITEMS("QDP_D3_ColorMatrix", 3, 144, 1), "no gauge field"},
        {SCIDAC_ITEMS("QDP_D3_ColorMatrix", 3, 144, 4), "more than one field"},
        {"scidac-private-file-xml", "<dims>2 2 2 4</dims><volfmt>1</volfmt>", "a part of a multi-file set"},
        {"scidac-sitelist", "", "a part of a multi-file set: save the field as a single file"},
        {"scidac-private-file-xml", "<spacetime>5</spacetime><dims>2 2 2 4 8</dims>", "in 5 dimensions"},
        {"grid-format", "<nd>3</nd>", "in 3 dimensions"},
    };
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        xb_text file = {0};
        append_xml(&file, table[i][0], "%s", table[i][1]);
        for (int field = 0; field < 2; field++)
            append_record(&file, "scidac-binary-data", (char[64]){0}, 64);
        assert_true(save_bytes("field", &file));
        expect_refusal("field", "", table[i][2]);
    }
}

TEST(independently_made_files_give_their_correlator_or_say_what_they_hold) {
    static const char *const same_field[] = {"made/plain.scidac", "made/antiperiodic.scidac", "made/two-rows.ildg",
                                             "made/extents-in-grid-format.scidac", "made/openqcd.cnfg"};
    static const double correlator[] = {9.255054421, 7.106675423, 5.105804336, 7.045741455};
    static const char *const refused[][2] = {
        {"made/su2.ildg", "SU(2)"},
        {"made/su2.nersc", "'4D_SU2_GAUGE_2x2': it holds SU(2)"},
        {"made/colour-vector.scidac", "no gauge field: its datatype is 'ColorVector'"},
        {"made/half.scidac.vol0000", "multi-file set"}};
    data_or_skip("gauge/made");
    write_file("deck.ini", ONE_SAMPLE "[staggered.cg]\ngauge = field\nsource = point\nmass = 0.1\n");
    for (size_t i = 0; i < XB_COUNT(same_field); i++) {
        copy_public_file(same_field[i]);
        expect_exit(0, RUN);
        const cJSON *found = xb_json_get(case_at(take_result("r.json"), 0), "observables");
        assert_near(xb_json_number(found, "plaquette"), 0.37319358084896, 1e-13);
        for (int t = 0; t < 4; t++)
            assert_near(element_of(found, "correlator", t), correlator[t], 1e-7);
    }
    for (size_t i = 0; i < XB_COUNT(refused); i++) {
        copy_public_file(refused[i][0]);
        expect_refusal("field", "", refused[i][1]);
    }
}

TEST(the_host_holds_no_copy_of_a_file) {
    enum { FILE_KIB = 16 * 16 * 16 * 16 * 576 / 1024 };
    write_nersc("DIMENSION_1 = 16\nDIMENSION_2 = 16\nDIMENSION_3 = 16\nDIMENSION_4 = 16", 1 << 16, 1,
                (storage){8, 3, true});
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    xb_gauge_file file;
    double plaquette;
    omp_set_num_threads(2);
    assert_ok(xb_open_gauge_file(&file, "field", &last_error));
    assert_ok(xb_fit_gauge_file(&file, &(xb_lattice){{16, 16, 16, 16}}, &last_error));
    assert_ok(xb_verify_gauge_file(&file, &plaquette, &last_error));
    getrusage(RUSAGE_SELF, &after);
    xb_close_gauge_file(&file);
    assert_true(after.ru_maxrss - before.ru_maxrss < FILE_KIB / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_host_holds_no_copy_of_a_file),
        IN_FOLDER(public_files_give_the_published_plaquette_and_probe),
        IN_FOLDER(one_changed_bit_or_a_cut_is_refused),
        IN_FOLDER(headers_that_claim_too_much_are_refused),
        IN_FOLDER(nersc_files_are_read_in_every_storage),
        IN_FOLDER(bad_nersc_headers_are_refused),
        IN_FOLDER(a_file_tiles_the_lattices_that_it_divides),
        IN_FOLDER(a_lime_file_without_extents_needs_the_lattice),
        IN_FOLDER(other_producers_layouts_give_the_field_that_was_written),
        IN_FOLDER(a_tiled_file_loses_the_boundarys_sign_in_every_copy),
        IN_FOLDER(ranks_read_other_producers_layouts_on_any_process_grid),
        IN_FOLDER(other_signs_and_boundaries_are_refused),
        IN_FOLDER(a_lime_file_of_something_else_says_what_it_holds),
        IN_FOLDER(independently_made_files_give_their_correlator_or_say_what_they_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
