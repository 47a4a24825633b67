/* Which GPU a rank gets, and how much of a cache. */
#include "support/ranks.h"

#include "base/host.h"
#include "base/random.h"
#include "base/text.h"
#include "device/locality.h"
#include "harness/dealing.h"

#include <stdio.h>

enum { MAX_RANKS = 16, MAX_GPUS = 8 };

static xb_candidates node[MAX_RANKS];

/* A rank is the digits of the GPUs that it sees, with a * after each local one. Returns each rank's GPU. */
static xb_string deal(const char *ranks) {
    size_t count = 1, dealt[MAX_RANKS];
    memset(node, 0, sizeof node);
    for (; *ranks; ranks++) {
        xb_candidates *rank = &node[count - 1];
        if (*ranks == ' ')
            count++;
        else if (*ranks == '*')
            rank->devices[rank->count - 1].is_local = true;
        else
            rank->devices[rank->count++].id[0] = *ranks;
    }
    assert_ok(xb_deal_devices(node, count, dealt, &last_error));
    xb_string gpus = {""};
    for (size_t rank = 0; rank < count; rank++)
        xb_list_add(gpus.text, sizeof gpus.text, "", node[rank].count ? node[rank].devices[dealt[rank]].id : "-");
    return gpus;
}

#define assert_dealt(ranks, gpus) EXPECT(strcmp(deal(ranks).text, gpus) == 0, "%s gets %s", ranks, deal(ranks).text)

TEST(gpus_are_dealt_as_launchers_need) {
    assert_dealt("01 23 01 23", "0213");                    /* srun alternates sockets, with --gpu-bind=closest */
    assert_dealt("0*1*23 012*3* 0*1*23 012*3*", "0213");    /* the same, with all visible */
    assert_dealt("012*3* 012*3* 012*3* 012*3*", "2301");    /* all on one socket */
    assert_dealt("2 0 1", "201");                           /* one visible each */
    assert_dealt("012 012 012 012 012 012 012", "0120120"); /* unknown locality, and more ranks than GPUs */
    assert_dealt("0*1*2* 0*1*2* 0*1*2* 0*1*2*", "0120");    /* unbound */
    assert_dealt("0*1 0*1 0*1 0*1 01* 01* 01* 01*", "00001111");
    assert_dealt("0*1 1*2 2*3 0", "1230"); /* overlapping sets: all give way to the last */
    assert_dealt("10 01", "10");
    assert_dealt("01  01", "0-1");
}

typedef struct {
    unsigned squared_loads, remote_ranks;
} score;

static score score_of(const size_t *dealt, size_t ranks) {
    unsigned loads[MAX_GPUS] = {0};
    score s = {0};
    for (size_t rank = 0; rank < ranks; rank++) {
        s.squared_loads += 2 * loads[node[rank].devices[dealt[rank]].id[0] - '0']++ + 1;
        s.remote_ranks += !node[rank].devices[dealt[rank]].is_local;
    }
    return s;
}

static bool next_dealing(size_t *dealt, size_t ranks) {
    for (size_t rank = 0; rank < ranks; dealt[rank++] = 0)
        if (++dealt[rank] < node[rank].count)
            return true;
    return false;
}

/* The sum of squared loads is least for the most even spread, and so for one without sharing where that exists. */
TEST(no_dealing_is_more_even_or_as_even_and_more_local) {
    for (uint64_t seed = 0; seed < 5000; seed++) {
        const uint64_t key = xb_random_key(seed, 0);
        uint64_t draw = 0;
        const size_t ranks = 1 + xb_random_bits(key, draw++) % 7, gpus = 1 + xb_random_bits(key, draw++) % 6;
        memset(node, 0, ranks * sizeof *node);
        for (xb_candidates *rank = node; rank < node + ranks; rank++)
            for (size_t first = xb_random_bits(key, draw++) % gpus, i = 0; i < gpus; i++)
                if (i == 0 || xb_random_bits(key, draw++) % 2) {
                    rank->devices[rank->count].id[0] = (char)('0' + (first + i) % gpus);
                    rank->devices[rank->count++].is_local = xb_random_bits(key, draw++) % 2;
                }
        size_t dealt[MAX_RANKS], other[MAX_RANKS] = {0};
        assert_ok(xb_deal_devices(node, ranks, dealt, &last_error));
        for (size_t rank = 0; rank < ranks; rank++)
            assert_true(dealt[rank] < node[rank].count);
        const score found = score_of(dealt, ranks);
        do {
            const score s = score_of(other, ranks);
            EXPECT(s.squared_loads > found.squared_loads ||
                       (s.squared_loads == found.squared_loads && s.remote_ranks >= found.remote_ranks),
                   "seed %llu has a better dealing", (unsigned long long)seed);
        } while (next_dealing(other, ranks));
    }
}

/* It asks about a made-up machine, since on a real one hwloc's PCI plugin leaks its table of names. */
static void hwloc_or_skip(void) {
    setenv("HWLOC_SYNTHETIC", "pu:1", 1);
    const xb_status status = xb_find_local_devices(NULL, 0, NULL, NULL, &last_error);
    unsetenv("HWLOC_SYNTHETIC");
    if (status != XB_OK)
        skip_without("hwloc", last_error.message);
}

static void open_object(FILE *xml, const char *type, unsigned index, uint64_t cpus, unsigned nodes) {
    const xb_string set = xb_format("0x%08x,0x%08x", (unsigned)(cpus >> 32), (unsigned)cpus);
    fprintf(xml,
            "<object type=\"%s\" os_index=\"%u\" cpuset=\"%s\" complete_cpuset=\"%s\" nodeset=\"0x%x\" "
            "complete_nodeset=\"0x%x\">\n",
            type, index, set.text, set.text, nodes, nodes);
}

static xb_string mock_address(int gpu) {
    return xb_format("0000:%02x:1f.0", 0xfe - gpu);
}

/* Writes machine.xml for hwloc. NUMA domain d has the CPUs cpus[d], and the mock GPUs gpus[2 d] and gpus[2 d + 1]. */
static void write_machine(const uint64_t *cpus, const char *gpus) {
    const unsigned domains = (unsigned)strlen(gpus) / 2;
    uint64_t all = 0;
    for (unsigned d = 0; d < domains; d++)
        all |= cpus[d];
    FILE *xml = fopen("machine.xml", "w");
    EXPECT(xml, "cannot write machine.xml");
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE topology SYSTEM \"hwloc2.dtd\">\n"
          "<topology version=\"2.0\">\n",
          xml);
    open_object(xml, "Machine", 0, all, (1U << domains) - 1);
    for (unsigned d = 0; d < domains; d++) {
        open_object(xml, "Package", d, cpus[d], 1U << d);
        open_object(xml, "NUMANode", d, cpus[d], 1U << d);
        fputs("</object>\n", xml);
        for (unsigned cpu = 0; cpu < 64; cpu++)
            if (cpus[d] >> cpu & 1) {
                open_object(xml, "PU", cpu, UINT64_C(1) << cpu, 1U << d);
                fputs("</object>\n", xml);
            }
        for (unsigned i = 2 * d; i < 2 * d + 2; i++)
            fprintf(xml, "<object type=\"PCIDev\" pci_busid=\"%s\" pci_type=\"0380 [1002:7408] [1002:0b0c] 00\"/>\n",
                    mock_address(gpus[i] - '0').text);
        fputs("</object>\n", xml);
    }
    fputs("</object>\n</topology>\n", xml);
    assert_int_equal(fclose(xml), 0);
}

/* Frontier has four NUMA domains of 16 cores, and a rank gets the last 7 of each 8. */
TEST(frontiers_ranks_get_the_gpus_of_its_user_guide) {
    hwloc_or_skip();
    write_machine((const uint64_t[]){0xffff, 0xffff0000, 0xffff00000000, 0xffff000000000000}, "45236701");
    xb_device_info gpus[MAX_GPUS] = {0};
    const xb_device_info *list[MAX_GPUS];
    for (int gpu = 0; gpu < MAX_GPUS; gpu++) {
        xb_print(gpus[gpu].pci_address, sizeof gpus[gpu].pci_address, "%s", mock_address(gpu).text);
        list[gpu] = &gpus[gpu];
    }
    char ranks[256] = "";
    for (size_t rank = 0; rank < 8; rank++) {
        cpu_set_t cpus;
        CPU_ZERO(&cpus);
        for (size_t core = 1; core < 8; core++)
            CPU_SET(8 * rank + core, &cpus);
        bool is_local[MAX_GPUS];
        setenv("HWLOC_XMLFILE", "machine.xml", 1);
        const xb_status status = xb_find_local_devices(list, MAX_GPUS, &cpus, is_local, &last_error);
        unsetenv("HWLOC_XMLFILE");
        assert_ok(status);
        for (int gpu = 0; gpu < MAX_GPUS; gpu++)
            xb_list_add(ranks, sizeof ranks, gpu ? "" : " ", xb_format(is_local[gpu] ? "%d*" : "%d", gpu).text);
    }
    assert_dealt(ranks, "45236701");
}

static const cJSON *system_list(const cJSON *result, const char *name, int index) {
    return cJSON_GetArrayItem(xb_json_get(xb_json_get(result, "system"), name), index);
}

/* Runs four ranks, the even and the odd ones each under a command, and checks their GPUs under both backends. */
static void assert_job_takes(const char *even, const char *odd, const char *options, const char *gpus) {
    write_file("deck.ini", ONE_SAMPLE "backend = cuda, opencl\n[stream.copy]\nsize = 80kB\n");
    expect_exit(0,
                "even='%s'; odd='%s'; set -- " MOCK_XBENCH " deck.ini --out r.json %s; MOCK_GPUS=4 %s "
                "-n 1 $even \"$@\" : -n 1 $odd \"$@\" : -n 1 $even \"$@\" : -n 1 $odd \"$@\"",
                even, odd, options, mpirun_or_skip());
    const cJSON *result = take_result("r.json");
    for (int i = 0; i < 8; i++) {
        const cJSON *device = cJSON_GetArrayItem(xb_json_get(system_list(result, "ranks", i / 2), "devices"), i % 2);
        EXPECT(strcmp(xb_json_text(device, "pci_address"), mock_address(gpus[i / 2] - '0').text) == 0,
               "rank %d has %s, not GPU %c", i / 2, xb_json_text(device, "pci_address"), gpus[i / 2]);
    }
}

TEST(ranks_that_see_half_of_the_gpus_each_get_their_own) {
    assert_job_takes("env MOCK_VISIBLE=01", "env MOCK_VISIBLE=23", "--device mock", "0213");
    assert_lacks(out, "share a GPU");
    assert_job_takes("env MOCK_VISIBLE=01", "env MOCK_VISIBLE=23", "--device 1", "1313");
}

/* hwloc ignores HWLOC_XMLFILE unless HWLOC_COMPONENTS, which launch-ranks sets, names xml. */
TEST(bound_ranks_take_the_gpus_of_their_socket) {
    hwloc_or_skip();
    const cpu_set_t allowed = xb_host_affinity();
    xb_string bind[2];
    uint64_t sockets[2];
    size_t count = 0;
    for (size_t cpu = 0; cpu < 64 && count < 2; cpu++)
        if (CPU_ISSET(cpu, &allowed)) {
            bind[count] = xb_format("env HWLOC_COMPONENTS=xml HWLOC_XMLFILE=machine.xml taskset -c %zu", cpu);
            sockets[count++] = UINT64_C(1) << cpu;
        }
    if (count < 2)
        skip_without("two CPUs", "this process may use fewer of the first 64");
    write_machine(sockets, "2301");
    assert_job_takes(bind[0].text, bind[1].text, "", "2031");
}

/* The larger case lies between four times a rank's share and four times the whole cache. */
TEST(ranks_plan_and_flag_by_their_share_of_the_cache) {
    const cpu_set_t cpus = xb_host_affinity();
    const uint64_t whole = xb_host_cache_bytes("", &cpus);
    if (whole == 0)
        skip_without("the cache's size", "sysfs does not give it");
    write_file("deck.ini", ONE_SAMPLE "backend = cpu\n[stream.copy]\n");
    const xb_string sizes =
        xb_format("--set stream.copy.size=%lluKiB,%lluKiB", (unsigned long long)(whole / 4 / XB_KIB),
                  (unsigned long long)(whole * 9 / 8 / XB_KIB));
    const cJSON *result = run_on_ranks(0, 2, sizes.text);
    assert_near(xb_json_number(system_list(result, "devices", 0), "cache_bytes"), (double)whole / 2, 0);
    assert_true(has_flag(case_at(result, 0), "cache-resident"));
    assert_false(has_flag(case_at(result, 1), "cache-resident"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpus_are_dealt_as_launchers_need),
        cmocka_unit_test(no_dealing_is_more_even_or_as_even_and_more_local),
        IN_FOLDER(frontiers_ranks_get_the_gpus_of_its_user_guide),
        IN_FOLDER(ranks_that_see_half_of_the_gpus_each_get_their_own),
        IN_FOLDER(bound_ranks_take_the_gpus_of_their_socket),
        IN_FOLDER(ranks_plan_and_flag_by_their_share_of_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
