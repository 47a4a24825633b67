#include "result/parameters.h"

#include "base/text.h"
#include "comm/process_grid.h"
#include "harness/benchmark.h"

#include <string.h>

#define BLANKS " \n"

/* The first two keys give a benchmark's size and precision. */
enum { LEADING_KEYS = 2 };

/* Gives the benchmark's table and the key's place in it, or NULL if this version does not know them. */
static const xb_key *find_key(const char *benchmark, const char *name, size_t *key) {
    for (const xb_benchmark *const *known = xb_benchmarks; *known; known++) {
        if (strcmp((*known)->name, benchmark) != 0)
            continue;
        for (*key = 0; (*known)->keys[*key].name; ++*key)
            if (strcmp((*known)->keys[*key].name, name) == 0)
                return (*known)->keys;
    }
    return NULL;
}

bool xb_parameter_applied(const cJSON *entry, const char *name) {
    size_t key;
    const xb_key *keys = find_key(xb_json_text(entry, "benchmark"), name, &key);
    if (!keys)
        return true;
    xb_value values[XB_MAX_KEYS];
    for (size_t i = 0; keys[i].name; i++)
        xb_print(values[i].text, sizeof values[i].text, "%s",
                 xb_json_text(xb_json_get(entry, "parameters"), keys[i].name));
    return !xb_is_overridden(keys, values, key, &(size_t){0});
}

/* The parameters hold what `auto` stood for, so only the resolved deck tells a choice from a default. Parsing it would
   open the files that it names, and views get it on one line, so it is scanned word by word. */
cJSON *xb_find_changed_keys(const cJSON *record) {
    cJSON *changed = cJSON_CreateObject();
    char benchmark[64] = "", word[64];
    for (const char *at = xb_json_text(record, "deck"); *at; at += strspn(at, BLANKS)) {
        const size_t length = strcspn(at, BLANKS);
        xb_print(word, sizeof word, "%.*s", (int)length, at);
        if (word[0] == '[')
            xb_print(benchmark, sizeof benchmark, "%.*s", (int)strcspn(word + 1, "]"), word + 1);
        at += word[0] == '[' ? strcspn(at, "]") : length;
        size_t key;
        const xb_key *keys = strncmp(at, " = ", 3) == 0 ? find_key(benchmark, word, &key) : NULL;
        if (!keys)
            continue;
        const char *value = at + 3, *default_text = keys[key].default_text;
        const bool is_default =
            strcspn(value, BLANKS) == strlen(default_text) && strncmp(value, default_text, strlen(default_text)) == 0;
        cJSON *names = xb_json_get(changed, benchmark);
        if (!is_default && !xb_json_lists(names, word))
            xb_json_add_text(names ? names : xb_json_add(changed, benchmark, cJSON_CreateArray()), NULL, word);
    }
    return changed;
}

bool xb_parameter_is_notable(const cJSON *entry, const char *name, const cJSON *changed_keys) {
    const char *benchmark = xb_json_text(entry, "benchmark");
    size_t key;
    const xb_key *keys = find_key(benchmark, name, &key);
    if (!keys || key < LEADING_KEYS)
        return true;
    if (keys[key].parse == xb_parse_process_grid)
        return xb_json_number(entry, "ranks") > 1;
    return !xb_json_is(xb_json_get(entry, "parameters"), name, keys[key].default_text) &&
           (strcmp(keys[key].default_text, "auto") != 0 || xb_json_lists(xb_json_get(changed_keys, benchmark), name));
}
