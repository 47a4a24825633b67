/* Digests, statistics, the generator and the JSON form of numbers. */
#include "support/checks.h"

#include "base/json.h"
#include "base/random.h"
#include "base/text.h"
#include "harness/statistics.h"
#include "harness/validation.h"
#include "result/digest.h"

static xb_digest digest_of(const char *text, int repeats) {
    xb_sha256 hash = xb_sha256_start();
    for (int i = 0; i < repeats; i++)
        xb_sha256_add(&hash, text, strlen(text));
    return xb_sha256_finish(&hash);
}

TEST(sha256_matches_the_nist_vectors) {
    assert_string_equal(digest_of("", 1).hex, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    assert_string_equal(digest_of("abc", 1).hex, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_string_equal(digest_of("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", 1).hex,
                        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
    assert_string_equal(digest_of("a", 1000000).hex,
                        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST(statistics_are_over_all_samples_and_the_interval_over_rounds) {
    const double samples[] = {1, 3, 2, 4, 3, 5, 4, 6, 5, 7, 100, 6};
    xb_statistics s;
    assert_ok(xb_summarise(samples, 6, 2, &s, &last_error));
    assert_near(s.median, 4.5, 0);
    assert_near(s.mean, 146.0 / 12, 1e-12);
    assert_near(s.variance, (10226 - 146.0 * 146 / 12) / 11, 1e-9);
    assert_true(s.min == 1 && s.max == 100 && s.q1 == 3 && s.q3 == 6);
    assert_true(s.low == 2 && s.high == 53);
}

TEST(the_interval_takes_the_ranks_of_the_sign_test) {
    static const struct {
        size_t rounds, rank;
    } table[] = {{6, 1}, {8, 1}, {9, 2}, {12, 3}, {20, 6}, {100, 40}, {1000, 469}, {2000, 956}};
    double samples[2000];
    for (size_t i = 0; i < XB_COUNT(samples); i++)
        samples[i] = (double)i + 1;
    xb_statistics s;
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        assert_ok(xb_summarise(samples, table[i].rounds, 1, &s, &last_error));
        assert_near(s.low, (double)table[i].rank, 0);
        assert_near(s.high, (double)(table[i].rounds + 1 - table[i].rank), 0);
    }
    assert_ok(xb_summarise(samples, 5, 10, &s, &last_error));
    assert_true(isnan(s.low) && isnan(s.high));
    assert_ok(xb_summarise(samples, 1, 1, &s, &last_error));
    assert_true(s.median == 1 && isnan(s.variance));
}

TEST(draws_are_uniform_and_use_the_whole_index) {
    enum { DRAWS = 100000 };
    const uint64_t key = xb_random_key(1, 0);
    double sum = 0, squares = 0;
    for (uint64_t i = 0; i < DRAWS; i++) {
        const double draw = xb_random_signed(key, i);
        assert_true(draw >= -1 && draw < 1);
        assert_true(draw != xb_random_signed(key, i + (UINT64_C(1) << 32)));
        sum += draw, squares += draw * draw;
    }
    assert_near(sum / DRAWS, 0, 0.01);
    assert_near(squares / DRAWS, 1.0 / 3, 0.01);
    assert_true(key != xb_random_key(2, 0) && key != xb_random_key(1, 1) && xb_random_key(0, 1) != key);
}

TEST(nan_is_never_forgotten_and_never_passes) {
    xb_error_statistics whole = {0}, part = {0};
    xb_stats_add_error(&part, NAN);
    xb_stats_add_error(&part, 1e-20);
    xb_stats_merge(&whole, &part);
    xb_stats_merge(&whole, &(xb_error_statistics){.largest_error = 1e-20});
    xb_validation validation = {.stage = XB_AFTER_TIMING};
    xb_require_error_checks(&validation.required, 1);
    assert_ok(xb_add_error_checks(&validation, &whole, &last_error));
    assert_string_equal(xb_first_failure(&validation)->name, "error_after_timing");
}

TEST(every_double_survives_printing) {
    cJSON *document = cJSON_CreateObject(), *list = xb_json_add(document, "list", cJSON_CreateArray());
    for (uint64_t i = 0; i < 2000; i++)
        xb_json_add_number(list, NULL, ldexp(xb_random_signed(7, i), (int)(i % 200) - 100));
    char *text;
    assert_ok(xb_json_print_sealed(document, &text, &last_error));
    cJSON *parsed = cJSON_Parse(text);
    const cJSON *read = cJSON_GetArrayItem(xb_json_get(parsed, "list"), 0), *written;
    cJSON_ArrayForEach (written, list) {
        assert_true(read && read->valuedouble == written->valuedouble);
        read = read ? read->next : NULL;
    }
    cJSON_Delete(parsed), cJSON_Delete(document), free(text);
}

static xb_digest digest_of_json(const char *text) {
    cJSON *document = cJSON_Parse(text);
    xb_digest digest;
    assert_ok(xb_json_digest(document, &digest, &last_error));
    cJSON_Delete(document);
    return digest;
}

TEST(the_digest_follows_content_and_not_layout) {
    const xb_digest canonical = digest_of("{\"a\":[1,0.10000000000000001],\"b\":{\"c\":null,\"d\":\"x\"}}", 1);
    assert_string_equal(
        digest_of_json("{ \"b\": {\"d\": \"x\", \"c\": null},\n \"sha256\": \"?\", \"a\": [1.0, 1e-1] }").hex,
        canonical.hex);
    assert_string_not_equal(digest_of_json("{\"a\":[0.1,1],\"b\":{\"c\":null,\"d\":\"x\"}}").hex, canonical.hex);
}

TEST(text_in_results_is_valid_utf8) {
    cJSON *document = cJSON_CreateObject();
    xb_json_add_text(document, "name", "caf\xe9 \xc3\xa9 \xc3");
    assert_string_equal(xb_json_text(document, "name"), "caf? \xc3\xa9 ?");
    cJSON_Delete(document);
    char cut[5];
    xb_print(cut, sizeof cut, "%s", "abc\xc3\xa9");
    assert_string_equal(cut, "abc");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sha256_matches_the_nist_vectors),
        cmocka_unit_test(statistics_are_over_all_samples_and_the_interval_over_rounds),
        cmocka_unit_test(the_interval_takes_the_ranks_of_the_sign_test),
        cmocka_unit_test(draws_are_uniform_and_use_the_whole_index),
        cmocka_unit_test(nan_is_never_forgotten_and_never_passes),
        cmocka_unit_test(every_double_survives_printing),
        cmocka_unit_test(the_digest_follows_content_and_not_layout),
        cmocka_unit_test(text_in_results_is_valid_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
