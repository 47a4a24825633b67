#include "result/facts.h"

#include "base/integer.h"
#include "base/text.h"

#include <stdlib.h>

/* The most that are listed of an open-ended object, such as the environment. */
enum { MAX_MEMBERS = 64 };

static void add_fact(cJSON *facts, const char *prefix, const char *key, const cJSON *value) {
    const xb_string name = xb_format("%s%s", prefix, key);
    if (cJSON_IsNumber(value))
        xb_json_add_text(facts, name.text, xb_format("%.15g", value->valuedouble).text);
    if (cJSON_IsString(value))
        xb_json_add_text(facts, name.text, value->valuestring);
}

static void add_members(cJSON *facts, const char *prefix, const cJSON *object) {
    xb_member *members = xb_json_sorted_members(object);
    for (size_t i = 0; members && members[i].key && i < MAX_MEMBERS; i++)
        add_fact(facts, prefix, members[i].key, members[i].value);
    free(members);
}

cJSON *xb_list_facts(const xb_run_view *run, const char *backend) {
    static const char *const of_system[] = {"host", "os", "cpu", "memory_bytes", "threads", "affinity", "mpi"};
    const cJSON *record = run->record, *system = xb_json_get(record, "system");
    const cJSON *telemetry = xb_json_get(xb_find_backend(xb_json_get(record, "cases"), backend), "telemetry");
    cJSON *facts = cJSON_CreateObject();
    add_members(facts, "site.", xb_json_get(xb_json_get(record, "submission"), "site"));
    add_members(facts, "device.", xb_find_backend(xb_json_get(system, "devices"), backend));
    if (!xb_json_get(facts, "device.power_limit_watts")) /* older results have it only in a case's telemetry */
        add_fact(facts, "device.", "power_limit_watts",
                 cJSON_GetArrayItem(xb_json_get(telemetry, "power_limit_watts"), 0));
    add_fact(facts, "device.", "memory_mhz", cJSON_GetArrayItem(xb_json_get(telemetry, "memory_mhz"), 1));
    for (size_t i = 0; i < XB_COUNT(of_system); i++)
        add_fact(facts, "system.", of_system[i], xb_json_get(system, of_system[i]));
    add_fact(facts, "system.", "ranks", &(cJSON){.type = cJSON_Number, .valuedouble = run->ranks});
    add_members(facts, "environment.", xb_json_get(system, "environment"));
    add_members(facts, "xbench.", xb_json_get(record, "xbench"));
    add_members(facts, "run.", xb_json_get(record, "settings"));
    return facts;
}
