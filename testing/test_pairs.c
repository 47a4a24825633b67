/* Which ranks comm.pair brings together, which pairs are called slow, and how much of them is shown. */
#include "support/checks.h"

#include "base/random.h"
#include "harness/statistics.h"
#include "result/links.h"
#include "result/pairs.h"
#include "workloads/comm/schedule.h"

enum { MAX_NODES = 40, MAX_PAIRS = 20000, SAMPLES = 30, TRIALS = 100 };

static void check_schedule(const unsigned *sizes, unsigned count) {
    xb_nodes nodes = {sizes, count, 0};
    unsigned ranks = 0;
    uint64_t ends = 0;
    for (unsigned node = 0; node < count; node++)
        nodes.largest = (unsigned)xb_max(nodes.largest, sizes[node]), ranks += sizes[node];
    assert_true(xb_count_steps(nodes) <= nodes.largest + 3);
    for (xb_seat own = {0}; own.node < count;
         own = own.place + 1 < sizes[own.node] ? (xb_seat){own.node, own.place + 1} : (xb_seat){own.node + 1, 0}) {
        unsigned on_node[256] = {0}, before = 0, after = 0;
        const unsigned next = (own.node + 1) % count, previous = (own.node + count - 1) % count;
        for (unsigned step = 0; step < xb_count_steps(nodes); step++) {
            const xb_seat other = xb_partner_in(nodes, own, step);
            if (other.place == XB_NO_PARTNER)
                continue;
            const xb_seat back = xb_partner_in(nodes, other, step);
            assert_true(back.node == own.node && back.place == own.place && other.place < sizes[other.node]);
            assert_true(other.node == own.node || other.node == next || other.node == previous);
            *(other.node == own.node ? &on_node[other.place] : other.node == next ? &after : &before) += 1;
            ends++;
        }
        for (unsigned place = 0; place < sizes[own.node]; place++)
            assert_int_equal(on_node[place], place != own.place || ranks == 1);
        assert_int_equal(after, count > 1 && own.place < sizes[next]);
        assert_int_equal(before, count > 2 && own.place < sizes[previous]);
    }
    const uint64_t pairs = (ends + 1) / 2, bound = xb_max_pairs(nodes, ranks);
    assert_true(ranks == count * nodes.largest ? pairs == bound : pairs <= bound);
}

TEST(all_pairs_of_a_node_meet_once_and_nodes_form_a_ring) {
    static const unsigned sizes[] = {1, 2, 3, 4, 7, 8, 64, 128, 129};
    for (size_t i = 0; i < XB_COUNT(sizes); i++)
        for (unsigned count = 1; count <= 6; count++) {
            unsigned nodes[6];
            for (unsigned node = 0; node < count; node++)
                nodes[node] = sizes[i];
            check_schedule(nodes, count);
            nodes[count / 2] = 1, nodes[count - 1] = 5;
            check_schedule(nodes, count);
        }
}

/* A machine's healthy GB/s between two places of a node. */
typedef double topology(unsigned a, unsigned b, unsigned size);

static double one_switch(unsigned a, unsigned b, unsigned size) {
    (void)a, (void)b, (void)size;
    return 700;
}

static double two_sockets(unsigned a, unsigned b, unsigned size) {
    return 2 * a / size == 2 * b / size ? 48 : 30;
}

/* Dies of one package, packages in a ring, and the rest. */
static double dies_in_packages(unsigned a, unsigned b, unsigned size) {
    return a / 2 == b / 2 ? 280 : (b - a == 2 || b - a == size - 2) ? 140 : 70;
}

typedef struct {
    topology *rate;
    unsigned nodes, size;
} machine;

static xb_pair_view pairs[MAX_PAIRS];
static size_t pair_count;
static uint64_t draws;

static double normal(void) {
    double sum = 0;
    for (int i = 0; i < 12; i++)
        sum += xb_random_signed(xb_random_key(7, 0), draws++) / 2;
    return sum;
}

/* Healthy pairs differ by 3%, and their samples by 10%, with one in ten disturbed. */
static void add_pair(machine m, unsigned a, unsigned b, double rate) {
    static char hosts[MAX_NODES][16];
    double samples[SAMPLES];
    const double own = exp(0.03 * normal()) / rate;
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = own * exp(0.1 * normal()) * (normal() > 1.28 ? 3 : 1);
    xb_statistics s;
    assert_ok(xb_summarise(samples, 1, SAMPLES, &s, &last_error));
    xb_print(hosts[a / m.size], sizeof *hosts, "node%u", a / m.size);
    xb_print(hosts[b / m.size], sizeof *hosts, "node%u", b / m.size);
    const bool is_within = a / m.size == b / m.size;
    assert_true(pair_count < MAX_PAIRS);
    pairs[pair_count++] = (xb_pair_view){.ends = {{a, .host = hosts[a / m.size]}, {b, .host = hosts[b / m.size]}},
                                         .transport = is_within ? "peer" : "host",
                                         .kind = is_within ? XB_PEER : XB_HOST,
                                         .seconds = s.median,
                                         .q1 = s.q1,
                                         .q3 = s.q3,
                                         .gbytes_per_second = 1 / s.median,
                                         .fraction_of_like = NAN};
}

/* A fault halves the speed of the link between two ranks, or of all links of the first if the second is ANY. */
enum { NONE = 9999, ANY };

static bool is_faulty(double a, double b, unsigned first, unsigned second) {
    return second == ANY ? a == first || b == first : a == first && b == second;
}

/* Returns how many healthy pairs are called slow, and counts the faulty ones that are. */
static size_t judge(machine m, unsigned first, unsigned second, size_t *found) {
    pair_count = 0;
    for (unsigned a = 0; a < m.nodes * m.size; a++)
        for (unsigned b = a + 1; b < m.nodes * m.size; b++) {
            const double share = is_faulty(a, b, first, second) ? 0.5 : 1;
            if (a / m.size == b / m.size)
                add_pair(m, a, b, share * m.rate(a % m.size, b % m.size, m.size));
            else if (b - a == m.size || b - a == (m.nodes - 1) * m.size)
                add_pair(m, a, b, share * (2 * (a % m.size) < m.size ? 40 : 25));
        }
    assert_ok(xb_seat_pairs(pairs, pair_count, &last_error));
    assert_ok(xb_judge_pairs(pairs, pair_count, &last_error));
    size_t alarms = *found = 0;
    for (const xb_pair_view *pair = pairs; pair < pairs + pair_count; pair++)
        *(is_faulty(pair->ends[0].rank, pair->ends[1].rank, first, second) ? found : &alarms) += pair->is_slow;
    return alarms;
}

TEST(healthy_machines_raise_no_alarm_in_19_of_20_trials) {
    static const machine machines[] = {{one_switch, 1, 4},   {one_switch, 2, 8},       {one_switch, 20, 4},
                                       {two_sockets, 1, 3},  {two_sockets, 1, 4},      {two_sockets, 1, 6},
                                       {two_sockets, 2, 24}, {dies_in_packages, 1, 8}, {dies_in_packages, 5, 8},
                                       {one_switch, 9, 1}};
    for (size_t i = 0; i < XB_COUNT(machines); i++) {
        int alarms = 0;
        for (int trial = 0; trial < TRIALS; trial++)
            alarms += judge(machines[i], NONE, NONE, &(size_t){0}) > 0;
        EXPECT(alarms <= TRIALS / 20, "machine %zu raised %d alarms", i, alarms);
    }
}

TEST(a_link_or_a_device_at_half_speed_is_found) {
    static const struct {
        machine m;
        unsigned first, second;
        size_t slow;
    } faults[] = {
        {{one_switch, 1, 4}, 1, 2, 1},  {{one_switch, 1, 4}, 3, ANY, 3},     {{one_switch, 1, 8}, 5, ANY, 7},
        {{two_sockets, 1, 8}, 2, 6, 1}, {{dies_in_packages, 4, 8}, 8, 9, 1}, /* still faster than the slowest class */
        {{one_switch, 2, 4}, 3, 7, 1},  {{one_switch, 9, 1}, 4, ANY, 2}};
    for (size_t i = 0; i < XB_COUNT(faults); i++) {
        int right = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            size_t found;
            right += judge(faults[i].m, faults[i].first, faults[i].second, &found) == 0 && found == faults[i].slow;
        }
        EXPECT(right >= TRIALS * 9 / 10, "fault %zu was named rightly in %d trials", i, right);
    }
}

TEST(of_two_nodes_one_at_a_third_of_the_speed_is_found) {
    judge((machine){one_switch, 2, 4}, NONE, NONE, &(size_t){0});
    for (xb_pair_view *pair = pairs; pair < pairs + pair_count; pair++)
        if (pair->ends[0].rank >= 4)
            pair->seconds *= 3, pair->q1 *= 3, pair->q3 *= 3;
    assert_ok(xb_judge_pairs(pairs, pair_count, &last_error));
    for (const xb_pair_view *pair = pairs; pair < pairs + pair_count; pair++)
        assert_int_equal(pair->is_slow, pair->ends[0].rank >= 4);
}

TEST(a_large_job_shows_the_node_with_a_slow_pair_and_says_what_is_left_out) {
    size_t found, length;
    judge((machine){two_sockets, 7, 20}, 121, 135, &found);
    assert_int_equal(found, 1);
    const xb_case_view c = {.benchmark = "b",
                            .label = "",
                            .backend = "cuda",
                            .transport = "auto",
                            .ranks = 140,
                            .pairs = pairs,
                            .pair_count = pair_count};
    char *text;
    FILE *stream = open_memstream(&text, &length);
    assert_ok(xb_print_pairs(&c, stream, &last_error));
    fclose(stream);
    assert_contains(text, "GB/s on node6, among the first 16 of its 20 ranks; * is slow\n  rank   120");
    assert_contains(text, "leaves out 3 more nodes");
    assert_contains(text, "between  host    140");
    assert_lacks(text, "node3");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_pairs_of_a_node_meet_once_and_nodes_form_a_ring),
        cmocka_unit_test(healthy_machines_raise_no_alarm_in_19_of_20_trials),
        cmocka_unit_test(a_link_or_a_device_at_half_speed_is_found),
        cmocka_unit_test(of_two_nodes_one_at_a_third_of_the_speed_is_found),
        cmocka_unit_test(a_large_job_shows_the_node_with_a_slow_pair_and_says_what_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
