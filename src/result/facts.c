#include "result/facts.h"

#include "base/integer.h"
#include "base/text.h"

#include <stdlib.h>
#include <strings.h>

/* Of an open-ended object, such as the environment. */
enum { MAX_MEMBERS = 64 };

const cJSON *xb_devices_of(const cJSON *record) {
    return xb_json_get(xb_json_get(record, "system"), "devices");
}

const cJSON *xb_find_backend(const cJSON *list, const char *backend) {
    const cJSON *item = list ? list->child : NULL;
    while (item && !xb_json_is(item, "backend", backend))
        item = item->next;
    return item;
}

const char *xb_site_text(const cJSON *record, const char *key) {
    return xb_json_text(xb_json_get(xb_json_get(record, "submission"), "site"), key);
}

const char *xb_declared_changes(const cJSON *record) {
    const char *changes = xb_site_text(record, "changes");
    return strcasecmp(changes, "none") == 0 || strcasecmp(changes, "none.") == 0 ? "" : changes;
}

int xb_count_ranks(const cJSON *record) {
    const int listed = cJSON_GetArraySize(xb_json_get(xb_json_get(record, "system"), "ranks"));
    return listed > 0 ? listed : 1;
}

bool xb_is_per_rank(const cJSON *record) {
    const cJSON *first = cJSON_GetArrayItem(xb_json_get(xb_json_get(record, "system"), "ranks"), 0);
    return xb_json_is(record, "mode", "each") && first && first->next;
}

xb_quantity xb_show_ranks(const cJSON *record) {
    const int ranks = xb_count_ranks(record);
    xb_quantity shown;
    xb_print(shown.text, sizeof shown.text, "%s%d rank%s", xb_is_per_rank(record) ? "each of " : "", ranks,
             xb_plural(ranks));
    return shown;
}

static void add_fact(cJSON *facts, const char *prefix, const char *key, const cJSON *value) {
    char name[128], digits[32];
    xb_print(name, sizeof name, "%s%s", prefix, key);
    if (cJSON_IsNumber(value))
        xb_print(digits, sizeof digits, "%.15g", value->valuedouble);
    if (cJSON_IsNumber(value) || cJSON_IsString(value))
        xb_json_add_text(facts, name, cJSON_IsString(value) ? value->valuestring : digits);
}

static void add_members(cJSON *facts, const char *prefix, const cJSON *object) {
    xb_member *members = xb_json_sorted_members(object);
    for (size_t i = 0; members && members[i].key && i < MAX_MEMBERS; i++)
        add_fact(facts, prefix, members[i].key, members[i].value);
    free(members);
}

cJSON *xb_list_facts(const cJSON *record, const char *backend) {
    static const char *const of_system[] = {"host", "os", "cpu", "memory_bytes", "threads", "affinity", "mpi"};
    const cJSON *system = xb_json_get(record, "system");
    const cJSON *telemetry = xb_json_get(xb_find_backend(xb_json_get(record, "cases"), backend), "telemetry");
    cJSON *facts = cJSON_CreateObject();
    add_members(facts, "site.", xb_json_get(xb_json_get(record, "submission"), "site"));
    add_members(facts, "device.", xb_find_backend(xb_devices_of(record), backend));
    add_fact(facts, "device.", "power_limit_watts", cJSON_GetArrayItem(xb_json_get(telemetry, "power_limit_watts"), 0));
    add_fact(facts, "device.", "memory_mhz", cJSON_GetArrayItem(xb_json_get(telemetry, "memory_mhz"), 1));
    for (size_t i = 0; i < XB_COUNT(of_system); i++)
        add_fact(facts, "system.", of_system[i], xb_json_get(system, of_system[i]));
    add_fact(facts, "system.", "ranks", &(cJSON){.type = cJSON_Number, .valuedouble = xb_count_ranks(record)});
    add_members(facts, "environment.", xb_json_get(system, "environment"));
    add_members(facts, "xbench.", xb_json_get(record, "xbench"));
    add_members(facts, "run.", xb_json_get(record, "settings"));
    return facts;
}
