#include "result/parameters.h"

#include "base/text.h"
#include "deck/process_grid_key.h"

#include <string.h>

#define BLANKS " \n"

/* The first two keys give a benchmark's size and precision. */
enum { LEADING_KEYS = 2 };

const xb_key *xb_find_key(const xb_benchmark *benchmark, const char *name) {
    for (const xb_key *key = benchmark ? benchmark->keys : NULL; key && key->name; key++)
        if (strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

bool xb_parameter_applied(const xb_benchmark *benchmark, const cJSON *parameters, const char *name) {
    const xb_key *key = xb_find_key(benchmark, name);
    if (!key)
        return true;
    xb_value values[XB_MAX_KEYS];
    for (size_t i = 0; benchmark->keys[i].name; i++)
        xb_print(values[i].text, sizeof values[i].text, "%s", xb_json_text(parameters, benchmark->keys[i].name));
    return !xb_is_overridden(benchmark->keys, values, (size_t)(key - benchmark->keys), &(size_t){0});
}

/* The parameters hold what `auto` stood for, so only the resolved deck tells a choice from a default. Parsing it would
   open the files that it names, and views get it on one line, so it is scanned word by word. */
cJSON *xb_find_changed_keys(const xb_run_view *run) {
    cJSON *changed = cJSON_CreateObject();
    const xb_benchmark *benchmark = NULL;
    char word[64];
    for (const char *at = run->deck; *at; at += strspn(at, BLANKS)) {
        xb_print(word, sizeof word, "%.*s", (int)strcspn(at, BLANKS "]"), at);
        if (word[0] == '[')
            xb_find_benchmark(word + 1, &benchmark, &(xb_error){""});
        at += strcspn(at, word[0] == '[' ? "]" : BLANKS);
        const xb_key *key = benchmark && strncmp(at, " = ", 3) == 0 ? xb_find_key(benchmark, word) : NULL;
        if (!key)
            continue;
        const size_t length = strcspn(at + 3, BLANKS);
        const bool is_default = length == strlen(key->default_text) && strncmp(at + 3, key->default_text, length) == 0;
        cJSON *names = xb_json_get(changed, benchmark->name);
        if (!is_default && !xb_json_lists(names, word))
            xb_json_add_text(names ? names : xb_json_add(changed, benchmark->name, cJSON_CreateArray()), NULL, word);
    }
    return changed;
}

bool xb_parameter_is_notable(const xb_case_view *c, const char *name, const cJSON *changed_keys) {
    const xb_key *key = xb_find_key(c->definition, name);
    if (!key || key < c->definition->keys + LEADING_KEYS)
        return true;
    if (key->parse == xb_parse_process_grid)
        return c->ranks > 1;
    return !xb_json_is(c->parameters, name, key->default_text) &&
           (strcmp(key->default_text, "auto") != 0 || xb_json_lists(xb_json_get(changed_keys, c->benchmark), name));
}
