/* The deck reader, --set and --only. */
#include "support/checks.h"

#include "base/embedded.h"
#include "base/random.h"
#include "base/text.h"
#include "deck/deck.h"
#include "harness/benchmark.h"

static xb_deck deck;

static xb_status parse_bytes(const char *bytes, size_t length) {
    xb_deck_free(&deck);
    return xb_deck_parse(&deck, xb_benchmark_section, "my.ini", bytes, length, &last_error);
}

static xb_status parse(const char *text) {
    return parse_bytes(text, strlen(text));
}

typedef struct {
    char text[16384];
} resolved_text;

static resolved_text resolved(void) {
    char *text;
    assert_ok(xb_deck_print(&deck, &text, &last_error));
    resolved_text copy;
    xb_print(copy.text, sizeof copy.text, "%s", text);
    free(text);
    return copy;
}

static const char plain[] = "[run]\nsample_time = 10ms\nceiling = off\n[staggered.dslash]\nlattice = 32x32x32x32, "
                            "8x8x8x16\nprecision = fp64, fp32\ntemporal_gauge = on\n";

TEST(decks_are_read_as_people_type_them) {
    static const char *const spellings[] = {
        "[RUN]\r\nSAMPLE_TIME=1d-2s\r\nCeiling=NO\r\n[Staggered.Dslash]\r\nLATTICE=32^4,8^3X16\r\nprecision=Double,"
        "SINGLE\r\ntemporal_gauge=True",
        "\xef\xbb\xbf# a comment\n\t[ run ] ; another\n\t\tceiling\t:\tfalse # so\n[staggered.dslash]\n  lattice: 32 "
        "32 32 32, 8 x 8 x 8 x 16\n    precision = 'fp64', \"fp32\";both\n temporal-gauge = yes\n",
        "[staggered.dslash]\rlattice = \"32\u00d732\u00d732\u00d732, "
        "8**3*16\"\rprecision\u00a0=\u00a0\u201cfp64\u201d, fp32\rtemporal gauge = 1\r[run]\rsample_time = 10000 "
        "\u00b5s\rceiling = 0\r",
        "# caf\u00e9\n[run]\nceiling = off\nsample_time = 1e-2 s\n[staggered.dslash]\nlattice = 32^2\u00d7 32^2, 8^3 "
        "16 # 64^4\nprecision = fp64, fp32\ntemporal_gauge = on\n\x1a",
    };
    assert_ok(parse(plain));
    const resolved_text expected = resolved();
    assert_contains(expected.text, "lattice = 32x32x32x32, 8x8x8x16\nprecision = fp64, fp32\nlinks = 12\n");
    for (size_t i = 0; i < XB_COUNT(spellings); i++) {
        assert_ok(parse(spellings[i]));
        assert_string_equal(resolved().text, expected.text);
    }
}

TEST(fractions_get_a_standard_spelling) {
    assert_ok(parse("[staggered.cg]\nmass = .10,2D-2, +1E1\ntolerance = 0.00001,1d-10, Auto\niterations = AUTO"));
    assert_contains(resolved().text, "mass = 0.1, 0.02, 10\ntolerance = 1e-5, 1e-10, auto\n");
}

TEST(other_encodings_are_refused_with_the_line_and_the_command) {
    static const char *const not_utf8[] = {"caf\xe9", "\x93q\x94", "\xc0\xaf", "\xed\xa0\x80", "cut \xe2\x80"};
    for (size_t i = 0; i < XB_COUNT(not_utf8); i++) {
        char text[10000];
        xb_print(text, sizeof text, "[stream.dot]\r\n%9000s\r# %s", "", not_utf8[i]);
        assert_int_equal(parse(text), XB_BAD_INPUT);
        assert_contains(last_error.message, "my.ini: line 3 is not UTF-8");
        assert_contains(last_error.message, "iconv -f WINDOWS-1252 -t UTF-8");
    }
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        char bytes[2 * sizeof plain] = {0};
        bytes[big_endian] = '\xff', bytes[1 - big_endian] = '\xfe';
        for (size_t i = 0; plain[i]; i++)
            bytes[2 + 2 * i + big_endian] = plain[i];
        for (size_t skipped = 0; skipped <= 2; skipped += 2) {
            assert_int_equal(parse_bytes(bytes + skipped, sizeof bytes - skipped), XB_BAD_INPUT);
            assert_contains(last_error.message, "my.ini: line 1 is not UTF-8");
            assert_contains(last_error.message, "iconv -f UTF-16 -t UTF-8");
        }
    }
}

TEST(errors_give_the_line_the_cause_and_a_way_out) {
    static const char *const table[][2] = {
        {"", "my.ini: the deck names no benchmark"},
        {"rounds = 3", "my.ini:1: 'rounds' comes before any section"},
        {"[stagered.dslash]", "my.ini:1: unknown benchmark 'stagered.dslash'; did you mean 'staggered.dslash'?"},
        {"[triad]", "did you mean 'stream.triad'?"},
        {"[stream.dot", "no closing ']'"},
        {"[stream.dot] big", "a label goes inside the brackets"},
        {"[stream.dot]\n[stream.copy]\n[stream.dot]", "my.ini:3: this section repeats the one on line 1"},
        {"[run]\n[run]", "my.ini:2: [run] is repeated"},
        {"[stream.dot]\n\nsize 4", "my.ini:3: expected 'key = value'"},
        {"[stream.dot]\nsize =", "size: a value is missing"},
        {"[stream.dot]\nsize = 1MiB,", "size: a value is missing"},
        {"[stream.dot]\nsize = \"1MiB", "a quote is not closed"},
        {"[stream.dot]\nsize = 1MiB\n  SIZE = 2MiB", "my.ini:3: size is repeated; it first appears on line 2"},
        {"[stream.dot]\nsize = 0,5GiB", "decimal comma"},
        {"[stream.dot]\nsize = 1,000,000", "decimal comma"},
        {"[stream.dot]\nsize = 2G", "'2G' is not a size"},
        {"[stream.dot]\nsize = 101", "the nearest is 104B"},
        {"[stream.dot]\nsize = 8.2", "the nearest is 8B"},
        {"[stream.dot]\nsize = 1e999", "out of range"},
        {"[stream.dot]\nsize = -8", "is not a size"},
        {"[stream.dot]\nrounds = 3", "'rounds' belongs in [run]"},
        {"[stream.dot]\nprecision = fp64, double", "the list holds fp64 twice"},
        {"[stream.launch]\nsize = 8", "which takes no keys"},
        {"[run]\nlattice = 4^4", "belongs in a benchmark's section, such as [staggered.dslash]"},
        {"{\n", "this is JSON"},
        {"[run]\nrounds = 0", "my.ini:2: rounds: 0 is out of range: use 1 to 1000"},
        {"[run]\nrounds = 3, 4", "takes one value"},
        {"[run]\nrounds = 2.5", "not a whole number"},
        {"[run]\nseed = 18446744073709551616", "out of range"},
        {"[run]\nseed = -1", "out of range"},
        {"[run]\nsample_time = 10", "is not a time"},
        {"[run]\nbackend = cdua", "did you mean 'cuda'?"},
        {"[staggered.dslash]\nlatice = 8^4",
         "my.ini:2: unknown key 'latice' in [staggered.dslash]; did you mean 'lattice'?"},
        {"[staggered.dslash]\nlattice = 15^4", "my.ini:2: lattice: the extent 15 in 15x15x15x15 is odd: use 14 or 16"},
        {"[staggered.dslash]\nlattice = 16^3", "too few extents"},
        {"[staggered.dslash]\nlattice = 16,16,16,16", "too few extents"},
        {"[staggered.dslash]\nlattice = 16^99999999999999999999", "too many extents"},
        {"[staggered.dslash]\nlattice = 16^4x", "not a set of extents"},
        {"[staggered.dslash]\nlattice = 0^4", "out of range"},
        {"[staggered.dslash]\nlattice = 4294967298^4", "out of range"},
        {"[staggered.dslash]\nlattice = 65536^4", "more than 2^48 sites"},
        {"[staggered.dslash]\nlattice = 16^4; 32^4", "separate values with commas"},
        {"[staggered.cg]\nmass = 0,1", "could hold a decimal comma or be a list"},
        {"[staggered.cg]\nmass = 0.1 0.2", "a list needs commas"},
        {"[staggered.cg]\nmass = -0.1", "-0.1 is out of range: use 1e-6 to 100"},
        {"[staggered.cg]\nmass = nan", "'nan' is not a number"},
        {"[staggered.cg]\nmass = auto", "'auto' is not a number"},
        {"[staggered.cg]\ntolerance = 1e10", "use 1e-15 to 0.1"},
        {"[staggered.cg]\nmass = 0.1, 1d-1", "the list holds 0.1 twice"},
        {"[staggered.cg]\nprecision = half", "fp64+half"},
        {"[staggered.cg]\niterations = 0", "use 1 to 10000000"},
        {"[wilson.cg]\nmass = 0.1", "unknown key 'mass' in [wilson.cg]"},
        {"[wilson.dslash]\ngauge = randm", "did you mean 'random'?"},
        {"[staggered.dslash]\nvectors = 17", "use 1 to 16"},
        {"[staggered.dslash]\nvectors = 1 2 4", "a list needs commas"},
        {"[staggered.dslash]\n\n\x1b[0m", "line 3 holds the control character 0x1b"},
    };
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        EXPECT(parse(table[i][0]) == XB_BAD_INPUT, "accepted: %s", table[i][0]);
        assert_contains(last_error.message, table[i][1]);
    }
}

TEST(separators_in_a_number_are_refused_in_a_deck_and_in_an_override) {
    static const char *const table[][3] = {
        {"particles.react", "particles", "1,048,576"},
        {"particles.react", "particles", "\"+1,048,576\""},
        {"particles.react", "particles", "512, 262,144"},
        {"particles.react", "particles", "1, 048, 576"},
        {"particles.react", "particles", "10,48,576"},
        {"particles.react", "particles", "1 048 576"},
        {"particles.react", "particles", "1\u202f048\u202f576"},
        {"particles.react", "particles", "1.048.576"},
        {"particles.react", "particles", "1_048_576"},
        {"particles.react", "particles", "1\u2019048"},
        {"particles.react", "cells", "4,294,967,296"},
        {"particles.react", "cells", "1,00,000"},
        {"particles.react", "dt", "1,000.5"},
        {"particles.react", "dt", "1.000,5"},
        {"icon.nabla4", "levels", "1,200"},
        {"wilson.cg", "max_iterations", "1,500"},
        {"staggered.cg", "iterations", "auto,1,500"},
        {"stream.dot", "size", "8,192 kB"},
        {"stream.dot", "size", "80.000"},
        {"stream.dot", "size", "8 192 B"},
        {"hpcg.cg", "time", "1,800s"},
        {"run", "sample_time", "10.000 us"},
        {"run", "seed", "12,345"},
    };
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        char text[128];
        xb_print(text, sizeof text, "[stream.launch]\n[%s]\n%s = %s", table[i][0], table[i][1], table[i][2]);
        EXPECT(parse(text) == XB_BAD_INPUT, "accepted: %s", text);
        assert_contains(last_error.message, "my.ini:3: ");
        assert_contains(last_error.message, "thousands separators");
        *strrchr(text, '\n') = '\0';
        assert_ok(parse(text));
        xb_print(text, sizeof text, "%s.%s=%s", table[i][0], table[i][1], table[i][2]);
        EXPECT(xb_deck_override(&deck, text, &last_error) == XB_BAD_INPUT, "accepted: %s", text);
    }
}

TEST(plain_lists_and_comments_stay_what_they_are) {
    static const char *const table[][2] = {
        {"[icon.nabla4]\nlevels = 1, 200", "levels = 1, 200\n"},
        {"[icon.nabla4]\nlevels = 16,32,64,128", "levels = 16, 32, 64, 128\n"},
        {"[icon.nabla4]\nlevels = 1,2000", "levels = 1, 2000\n"},
        {"[icon.nabla4]\nlevels = 80 ; 90 in the paper", "levels = 80\n"},
        {"[particles.react]\ncells = 1,10,100,1000\nparticles = 4096,512", "= 4096, 512\ncells = 1, 10, 100, 1000\n"},
        {"[particles.react]\ndt = 0.125,2, 1.125,1.250", "dt = 0.125, 2, 1.125, 1.25\n"},
        {"[stream.dot]\nsize = 1.024 MB,512MiB", "size = 1000KiB, 512MiB\n"},
        {"[hpcg.cg]\nsize = 104^3,128^3", "size = 104x104x104, 128x128x128\n"},
        {"[wilson.cg]\nlattice = 8^4 # 16^4", "lattice = 8x8x8x8\n"},
        {"[wilson.cg]\ngauge = unit ;", "gauge = unit\n"},
        {"[wilson.cg]\n[run]\ndevice = 1 ; the second card", "device = 1\n"},
    };
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        assert_ok(parse(table[i][0]));
        assert_contains(resolved().text, table[i][1]);
    }
}

TEST(a_value_after_a_semicolon_is_refused) {
    static const char *const decks[] = {
        "[wilson.cg]\nlattice = 8^4 ; 16^4",
        "[wilson.cg]\nprecision = fp32 ; fp64",
        "[wilson.cg]\nvectors = 1 ;2 ; 4",
        "[wilson.cg]\nkappa = 0.1\t;\t0.12, 0.13 # more",
        "[wilson.cg]\ngauge = 'unit' ; 'random'",
        "[stream.dot]\nsize = 1GiB ;; 2 GiB",
        "[icon.nabla4]\ngrid = simple ; torus:8x8",
        "[run]\nbackend = cuda ; opencl",
        "[run]\nrounds = 6 ; 12",
        "[wilson.cg]\nlattice = 8^4 ; 15^4",
        "[staggered.cg]\nmass = 0.1 ; 0,2",
        "[run]\ndevice = 0;1",
    };
    for (size_t i = 0; i < XB_COUNT(decks); i++) {
        EXPECT(parse(decks[i]) == XB_BAD_INPUT, "accepted: %s", decks[i]);
        assert_contains(last_error.message, "my.ini:2: ");
        assert_contains(last_error.message, "could be a value or a comment");
    }
}

static resolved_text warnings_of(const char *text) {
    resolved_text warnings = {""};
    assert_ok(parse(text));
    FILE *stream = fmemopen(warnings.text, sizeof warnings.text, "w");
    xb_warn_of_overridden_keys(&deck, stream);
    fclose(stream);
    return warnings;
}

TEST(an_overridden_key_gets_one_warning_that_names_both) {
    static const char *const table[][2] = {
        {"[staggered.cg]\ntolerance = 1e-12\niterations = 20, 40",
         "2: tolerance = 1e-12 is overridden by iterations = 20 in [staggered.cg]"},
        {"[wilson.cg a]\niterations = auto, 9\nmax_iterations = 5",
         "3: max_iterations = 5 is overridden by iterations = 9 in [wilson.cg a]"},
        {"[staggered.cg]\nvectors = 3, 4\nsource = point",
         "2: vectors = 4 is overridden by source = point in [staggered.cg]"},
        {"[wilson.cg]\nvectors = 12, 13\nsource = point",
         "2: vectors = 13 is overridden by source = point in [wilson.cg]"},
        {"[icon.chain2]\nprocess_grid = 1x2\ngrid = torus:8x8, simple",
         "2: process_grid = 1x2 is overridden by grid = simple in [icon.chain2]"},
        {"[run]\nslow_margin = 1%\n[stream.dot]", "2: slow_margin = 1% is overridden by mode = coupled in [run]"},
        {"[run]\nrounds = 9\n[hpcg.cg]", "2: run.rounds = 9 is overridden by time = 10s in [hpcg.cg]"},
        {"[run]\nprocess_grid = 2x1x1\n[hpcg.mg]\nprocess_grid = 1x1x2\n[wilson.cg]",
         "2: run.process_grid = 2x1x1 is overridden by process_grid = 1x1x2 in [hpcg.mg]"},
        {"[run]\nprocess_grid = 2x1\n[icon.chain2]\ngrid = simple",
         "2: run.process_grid = 2x1 is overridden by grid = simple in [icon.chain2]"},
    };
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        char expected[256];
        xb_print(expected, sizeof expected, "xbench: warning: my.ini:%s\n", table[i][1]);
        assert_string_equal(warnings_of(table[i][0]).text, expected);
    }
    assert_string_equal(
        warnings_of("[run]\nrounds = 9\nmode = each\nslow_margin = 1%\nprocess_grid = 2x1x1\n[hpcg.cg]\n"
                    "[hpcg.mg]\nprocess_grid = 1x1x2\n[staggered.cg]\ntolerance = 1e-6\nvectors = 8")
            .text,
        "");
    assert_string_equal(warnings_of("[run]\nprocess_grid = 2x1\n[icon.chain2]\ngrid = simple, torus:8x8").text, "");
}

TEST(sizes_have_one_standard_spelling) {
    assert_ok(parse("[stream.dot]\nsize = 2048 mib, 0.5GiB, 80kB, 8, 1.5e3 KB, 1TB, AUTO"));
    assert_contains(resolved().text, "size = 2GiB, 512MiB, 80kB, 8B, 1500kB, 1TB, auto\n");
    assert_int_equal(deck.sections[0].settings[0].values[2].number, 80000);
}

TEST(lists_multiply_out_with_the_last_key_fastest) {
    assert_ok(parse("[staggered.dslash]\nvectors = 1,2,4\nlattice = 4^4, 6^4"));
    assert_int_equal(xb_section_case_count(&deck.sections[0]), 6);
    xb_value values[XB_MAX_KEYS];
    xb_section_case(&deck.sections[0], 4, values);
    assert_string_equal(values[0].text, "6x6x6x6");
    assert_int_equal(values[3].number, 2);
}

TEST(oversized_decks_are_refused) {
    xb_text text = {0};
    xb_text_printf(&text, "[staggered.dslash]\nvectors = 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16\nlinks = 12, "
                          "18\nprecision = fp32, fp64\ngauge = unit, random\nlattice = 2^4");
    for (int i = 2; i < 800; i++)
        xb_text_printf(&text, ", 2^3x%d", 2 * i);
    assert_ok(parse(text.data));
    assert_int_equal(xb_deck_check_size(&deck, &last_error), XB_BAD_INPUT);
    assert_contains(last_error.message, "more than 100000 cases");
    xb_text_printf(&text, "\n%*s", XB_MAX_DECK_BYTES, "");
    assert_int_equal(parse(text.data), XB_BAD_INPUT);
    assert_contains(last_error.message, "at most 1 MiB");
    free(text.data);
}

static const char several[] = "[stream.dot]\n[stream.dot t1]\n[stream.copy t10]\n[staggered.dslash v1.5 \"b\"]\n";

TEST(overrides_reach_benchmarks_and_labels) {
    assert_ok(parse(several));
    assert_ok(xb_deck_override(&deck, "stream.dot.size=1MiB", &last_error));
    assert_ok(xb_deck_override(&deck, "T1.precision = single", &last_error));
    assert_ok(xb_deck_override(&deck, "staggered.dslash v1.5 \"b\".vectors=2,3", &last_error));
    assert_ok(xb_deck_override(&deck, "run.device='A100, #2'", &last_error));
    assert_contains(resolved().text,
                    "[stream.dot]\nsize = 1MiB\nprecision = fp64\n\n[stream.dot t1]\nsize = 1MiB\nprecision = fp32\n");
    assert_contains(resolved().text, "vectors = 2, 3\n");
    assert_string_equal(xb_run_value(&deck, XB_RUN_DEVICE)->text, "A100, #2");
    assert_int_equal(xb_deck_override(&deck, "stream.dott.size=8", &last_error), XB_BAD_INPUT);
    assert_contains(last_error.message, "did you mean 'stream.dot'?");
    assert_int_equal(xb_deck_override(&deck, "rounds=8", &last_error), XB_BAD_INPUT);
}

TEST(only_takes_names_parts_and_wildcards) {
    static const struct {
        const char *patterns;
        size_t kept;
    } table[] = {{"t1", 1}, {"t1*", 2}, {"stream", 3}, {"STREAM.DOT", 2}, {"dslash, t10", 2}, {"*.d*", 3}};
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        assert_ok(parse(several));
        assert_ok(xb_deck_keep_only(&deck, table[i].patterns, &last_error));
        assert_int_equal(deck.section_count, table[i].kept);
    }
    assert_int_equal(xb_deck_keep_only(&deck, "dot,wilson", &last_error), XB_BAD_INPUT);
}

static void assert_resolved_deck_reads_back(void) {
    const resolved_text first = resolved();
    assert_ok(parse(first.text));
    assert_string_equal(resolved().text, first.text);
}

TEST(built_in_decks_read_and_resolve) {
    for (const xb_embedded_file *file = xb_deck_files; file->name; file++) {
        assert_string_equal(warnings_of(file->text).text, "");
        assert_resolved_deck_reads_back();
        assert_string_equal(warnings_of(resolved().text).text, "");
    }
}

TEST(damaged_decks_are_refused_or_read_back_alike) {
    static const char start[] = "[run]\ndevice = \"a, b\"\nseed = 12\n[stream.dot 'it''s']\nsize = 1.5MiB, "
                                "8\n[staggered.dslash \"x\"]\nlattice = 4^3x8\n";
    static const char alphabet[] = "[]=:,;#\"'^x .\n\r\t01e\xff\xc3";
    int accepted = 0;
    for (uint64_t trial = 0; trial < 20000; trial++) {
        char text[sizeof start];
        memcpy(text, start, sizeof text);
        for (uint64_t i = 0; i <= trial % 3; i++)
            text[xb_random_bits(trial, 2 * i) % (sizeof text - 1)] =
                alphabet[xb_random_bits(trial, 2 * i + 1) % (sizeof alphabet - 1)];
        const xb_status status = parse(text);
        if (status == XB_OK) {
            accepted++;
            assert_resolved_deck_reads_back();
        } else {
            assert_int_equal(status, XB_BAD_INPUT);
            assert_contains(last_error.message, "my.ini");
        }
    }
    assert_true(accepted > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decks_are_read_as_people_type_them),
        cmocka_unit_test(fractions_get_a_standard_spelling),
        cmocka_unit_test(other_encodings_are_refused_with_the_line_and_the_command),
        cmocka_unit_test(errors_give_the_line_the_cause_and_a_way_out),
        cmocka_unit_test(separators_in_a_number_are_refused_in_a_deck_and_in_an_override),
        cmocka_unit_test(plain_lists_and_comments_stay_what_they_are),
        cmocka_unit_test(a_value_after_a_semicolon_is_refused),
        cmocka_unit_test(an_overridden_key_gets_one_warning_that_names_both),
        cmocka_unit_test(sizes_have_one_standard_spelling),
        cmocka_unit_test(lists_multiply_out_with_the_last_key_fastest),
        cmocka_unit_test(oversized_decks_are_refused),
        cmocka_unit_test(overrides_reach_benchmarks_and_labels),
        cmocka_unit_test(only_takes_names_parts_and_wildcards),
        cmocka_unit_test(built_in_decks_read_and_resolve),
        cmocka_unit_test(damaged_decks_are_refused_or_read_back_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
