#include "submit/redaction.h"

#include "base/integer.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Each maps what must go to what takes its place. */
typedef struct {
    cJSON *hosts, *words, *files;
    bool lacks_memory;
} secrets;

static bool is_one_of(const char *key, const char *const *names) {
    while (key && *names && strcmp(key, *names) != 0)
        names++;
    return key && *names;
}

static void keep_secret(cJSON *map, const char *text, size_t length, const char *substitute) {
    char name[512];
    xb_print(name, sizeof name, "%.*s", (int)xb_min(length, sizeof name - 1), text);
    if (name[0] && !xb_json_get(map, name))
        xb_json_add_text(map, name, substitute);
}

static void learn_host(secrets *s, const char *host) {
    char substitute[32];
    xb_print(substitute, sizeof substitute, "host-%d", cJSON_GetArraySize(s->hosts) + 1);
    keep_secret(s->hosts, host, strlen(host), substitute);
    keep_secret(s->words, host, strlen(host), substitute);
    keep_secret(s->words, host, strcspn(host, "."), substitute);
}

/* A result records no user, but paths and labels may name one. */
static void learn_users(secrets *s, const char *text) {
    static const char *const homes[] = {"/home/", "/homes/", "/users/", "/user/", "/u/"};
    for (size_t i = 0; i < XB_COUNT(homes); i++)
        for (const char *at = text; (at = strcasestr(at, homes[i]));) {
            at += strlen(homes[i]);
            at += at[0] && at[1] == '/' ? 2 : 0; /* as in /homes/j/jdoe */
            keep_secret(s->words, at, strcspn(at, "/ \n\"',;:)"), "user");
        }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the reader allows */
static void learn(secrets *s, const cJSON *item, bool is_parameter) {
    static const char *const of_site[] = {"job_id", "SLURM_CLUSTER_NAME", "SLURM_JOB_PARTITION", "uuid", NULL};
    const char *text = cJSON_GetStringValue(item);
    if (text && is_one_of(item->string, (const char *[]){"host", NULL}))
        learn_host(s, text);
    if (text && is_one_of(item->string, of_site))
        keep_secret(s->words, text, strlen(text), "redacted");
    if (text && is_parameter && text[0] == '/') {
        char substitute[300]; /* its own name stays, since cases are matched by it */
        xb_print(substitute, sizeof substitute, "/redacted%s", strrchr(text, '/'));
        keep_secret(s->files, text, strlen(text), substitute);
    }
    if (text)
        learn_users(s, text);
    const bool repeats_ranks = is_one_of(item->string, (const char *[]){"each", NULL});
    for (const cJSON *child = item->child; child && !repeats_ranks; child = child->next)
        learn(s, child, is_one_of(item->string, (const char *[]){"parameters", NULL}));
}

/* The longest secret that stands here as a whole word. */
static const cJSON *secret_at(const cJSON *map, const char *at) {
    const cJSON *longest = NULL, *secret;
    cJSON_ArrayForEach (secret, map) {
        const size_t length = strlen(secret->string);
        if (strncasecmp(at, secret->string, length) == 0 && !isalnum((unsigned char)at[length]) &&
            (!longest || length > strlen(longest->string)))
            longest = secret;
    }
    return longest;
}

/* Of the path that starts here, or 0. It follows no word but a compiler's option such as -I, and a quote may end it. */
static size_t path_length(const char *text, const char *at) {
    if ((*at != '/' && *at != '~') || !at[1] || at[1] == ' ')
        return 0;
    const char *word = at;
    while (word > text && isalnum((unsigned char)word[-1]))
        word--;
    const bool follows_option = word > text && word[-1] == '-' && (word - 1 == text || strchr(" ,", word[-2]));
    const bool is_quoted = at > text && (at[-1] == '"' || at[-1] == '\'');
    return word == at || follows_option ? strcspn(at, is_quoted ? "\n\"'" : " \n\"',;)]") : 0;
}

/* In the deck, words are replaced only in labels, lest a host named "cuda" should spoil it. */
static cJSON *scrubbed(secrets *s, const char *text, bool has_words, bool is_deck) {
    xb_text out = {0};
    bool is_in_header = false, is_in_label = false;
    for (const char *at = text; *at;) {
        const bool starts_word = at == text || !isalnum((unsigned char)at[-1]);
        is_in_header = at == text || at[-1] == '\n' ? *at == '[' : is_in_header;
        is_in_label = is_in_header && (is_in_label || *at == ' ');
        const cJSON *secret = *at == '/' ? secret_at(s->files, at) : NULL;
        if (!secret && starts_word && (is_deck ? is_in_label : has_words))
            secret = secret_at(s->words, at);
        const size_t length = secret ? strlen(secret->string) : path_length(text, at);
        const char *substitute = secret ? secret->valuestring : length ? "/redacted" : NULL;
        xb_text_append(&out, substitute ? substitute : at, substitute ? strlen(substitute) : 1);
        at += length ? length : 1;
    }
    cJSON *string = out.failed ? NULL : cJSON_CreateString(out.data ? out.data : "");
    s->lacks_memory |= !string;
    free(out.data);
    return string;
}

/* NULL if the member stays. */
static cJSON *substitute_for(secrets *s, const cJSON *member, bool is_variable) {
    static const char *const gone[] = {"uuid", "job_id", NULL}, *const of_site[] = {"SLURM_CLUSTER_NAME",
                                                                                    "SLURM_JOB_PARTITION", NULL};
    static const char *const free_text[] = {"label", "reason", "stopped", "flags", "compiler", "mpi", NULL};
    const char *text = cJSON_GetStringValue(member);
    if (!text)
        return NULL;
    if (is_one_of(member->string, gone))
        return cJSON_CreateNull();
    if (is_one_of(member->string, (const char *[]){"host", NULL}))
        return cJSON_CreateString(xb_json_text(s->hosts, text));
    if (is_variable &&
        (is_one_of(member->string, of_site) || strstr(text, "GPU-") || strstr(text, "MIG-") || strchr(text, '/')))
        return cJSON_CreateString("redacted");
    return scrubbed(s, text, is_one_of(member->string, free_text),
                    is_one_of(member->string, (const char *[]){"deck", NULL}));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the reader allows */
static void scrub(secrets *s, cJSON *item) {
    for (cJSON *child = item->child, *next; child; child = next) {
        next = child->next;
        scrub(s, child);
        cJSON *substitute =
            cJSON_IsObject(item)
                ? substitute_for(s, child, is_one_of(item->string, (const char *[]){"environment", NULL}))
                : NULL;
        if (substitute)
            xb_json_replace(item, child->string, substitute);
    }
}

xb_status xb_redact(cJSON *record, xb_error *error) {
    secrets s = {cJSON_CreateObject(), cJSON_CreateObject(), cJSON_CreateObject(), false};
    const char *user = getenv("USER") ? getenv("USER") : getenv("LOGNAME");
    learn(&s, record, false);
    if (user)
        keep_secret(s.words, user, strlen(user), "user");
    if (xb_json_check_memory(error) == XB_OK)
        scrub(&s, record);
    cJSON_Delete(s.hosts);
    cJSON_Delete(s.words);
    cJSON_Delete(s.files);
    return s.lacks_memory ? XB_OUT_OF_MEMORY(error) : xb_json_check_memory(error);
}
