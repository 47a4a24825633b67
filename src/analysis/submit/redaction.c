#include "analysis/submit/redaction.h"

#include "base/integer.h"
#include "base/text.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_SECRET_LENGTH = 511 };

typedef struct {
    const char *text, *substitute;
    size_t length;
} secret;

/* Maps each text that must go to its substitute, in a tree of tsearch. */
typedef struct {
    void *root;
    int (*compare)(const void *, const void *);
    size_t count, longest;
    bool has_length[MAX_SECRET_LENGTH + 1];
} secret_map;

typedef struct {
    secret_map hosts, words, files;
    bool lacks_memory;
} secrets;

static int compare_exactly(const void *first, const void *second) {
    const secret *a = first, *b = second;
    return a->length != b->length ? (a->length < b->length ? -1 : 1) : memcmp(a->text, b->text, a->length);
}

static int compare_in_any_case(const void *first, const void *second) {
    const secret *a = first, *b = second;
    return a->length != b->length ? compare_exactly(a, b) : strncasecmp(a->text, b->text, a->length);
}

static const secret *find_secret(const secret_map *map, const char *text, size_t length) {
    const secret *const *node = (const secret *const *)tfind(&(secret){text, NULL, xb_min(length, MAX_SECRET_LENGTH)},
                                                             &map->root, map->compare);
    return node ? *node : NULL;
}

static bool is_one_of(const char *key, const char *const *names) {
    while (key && *names && strcmp(key, *names) != 0)
        names++;
    return key && *names;
}

static void keep_secret(secrets *s, secret_map *map, const char *text, size_t length, const char *substitute) {
    length = xb_min(length, MAX_SECRET_LENGTH);
    if (length == 0 || find_secret(map, text, length))
        return;
    const size_t substitute_bytes = strlen(substitute) + 1;
    secret *kept = malloc(sizeof *kept + length + substitute_bytes);
    if (kept) {
        char *copies = (char *)(kept + 1);
        *kept = (secret){memcpy(copies, text, length), memcpy(copies + length, substitute, substitute_bytes), length};
    }
    if (!kept || !tsearch(kept, &map->root, map->compare)) {
        free(kept);
        s->lacks_memory = true;
        return;
    }
    map->count++;
    map->longest = xb_max(map->longest, length);
    map->has_length[length] = true;
}

static void learn_host(secrets *s, const char *host) {
    const xb_string substitute = xb_format("host-%zu", s->hosts.count + 1);
    keep_secret(s, &s->hosts, host, strlen(host), substitute.text);
    keep_secret(s, &s->words, host, strlen(host), substitute.text);
    keep_secret(s, &s->words, host, strcspn(host, "."), substitute.text);
}

/* A result records no user, but paths and labels may name one. */
static void learn_users(secrets *s, const char *text) {
    static const char *const homes[] = {"/home/", "/homes/", "/users/", "/user/", "/u/"};
    for (size_t i = 0; i < XB_COUNT(homes); i++)
        for (const char *at = text; (at = strcasestr(at, homes[i]));) {
            at += strlen(homes[i]);
            at += at[0] && at[1] == '/' ? 2 : 0; /* as in /homes/j/jdoe */
            keep_secret(s, &s->words, at, strcspn(at, "/ \n\"',;:)"), "user");
        }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the reader allows */
static void learn(secrets *s, const cJSON *item, bool is_parameter) {
    static const char *const of_site[] = {"job_id", "SLURM_CLUSTER_NAME", "SLURM_JOB_PARTITION", "uuid", NULL};
    const char *text = cJSON_GetStringValue(item);
    if (text && is_one_of(item->string, (const char *[]){"host", NULL}))
        learn_host(s, text);
    if (text && is_one_of(item->string, of_site))
        keep_secret(s, &s->words, text, strlen(text), "redacted");
    if (text && is_parameter && text[0] == '/') /* a file keeps its own name, since cases are matched by it */
        keep_secret(s, &s->files, text, strlen(text), xb_format("/redacted%s", strrchr(text, '/')).text);
    if (text)
        learn_users(s, text);
    const bool repeats_ranks = is_one_of(item->string, (const char *[]){"each", NULL});
    for (const cJSON *child = item->child; child && !repeats_ranks; child = child->next)
        learn(s, child, is_one_of(item->string, (const char *[]){"parameters", NULL}));
}

/* The longest secret that stands here as a whole word. */
static const secret *secret_at(const secret_map *map, const char *at) {
    const secret *found = NULL;
    for (size_t length = strnlen(at, map->longest); length > 0 && !found; length--)
        if (map->has_length[length] && !isalnum((unsigned char)at[length]))
            found = find_secret(map, at, length);
    return found;
}

/* A slash within a word starts no path, unless the word is a compiler's option such as -I. */
static bool starts_path(const char *text, const char *at) {
    if ((*at != '/' && *at != '~') || !at[1] || at[1] == ' ')
        return false;
    const char *word = at;
    while (word > text && isalnum((unsigned char)word[-1]))
        word--;
    return word == at || (word > text && word[-1] == '-' && (word - 1 == text || strchr(" ,\"'", word[-2])));
}

/* Unless it is quoted, a path ends with the last word that holds a '/', before punctuation or another path. */
static size_t path_length(const char *text, const char *at) {
    static const char ends[] = " \n\"',;)]";
    if (at > text && (at[-1] == '"' || at[-1] == '\''))
        return strcspn(at, (const char[]){'\n', at[-1], '\0'});
    const char *end = at + strcspn(at, ends);
    for (const char *word = end; *word == ' ' && word[1] != '/' && word[1] != '~';) {
        const size_t length = 1 + strcspn(word + 1, ends);
        end = memchr(word, '/', length) || word[-1] == '\\' ? word + length : end;
        word += length;
    }
    return (size_t)(end - at);
}

/* Steps over a character of a shell's command, or an escaped one. `quote` is the one that is open, or 0. */
static const char *after_character(const char *at, char *quote) {
    if (*at == '\\' && *quote != '\'' && at[1])
        return at + 2;
    if (*at == *quote)
        *quote = '\0';
    else if (!*quote && (*at == '"' || *at == '\''))
        *quote = *at;
    return at + 1;
}

/* Among a compiler's flags, a path ends only before the next option or the second set of flags. */
static size_t flag_path_length(const char *at, char quote) {
    static const char second_set[] = "; cpu kernels:";
    const char *end = at;
    while (*end && strncmp(end, second_set, strlen(second_set)) != 0 &&
           (quote || *end != ' ' || end[1] != '-' || end[2] == ' '))
        end = after_character(end, &quote);
    return (size_t)(end - at);
}

typedef enum { OTHER_TEXT, FREE_TEXT, DECK, FLAGS } text_kind;

/* In the deck, words are replaced only in labels, lest a host named "cuda" should spoil it. */
static cJSON *scrubbed(secrets *s, const char *text, text_kind kind) {
    xb_text out = {0};
    bool is_in_header = false, is_in_label = false;
    char quote = '\0';
    for (const char *at = text, *scanned = text; *at;) {
        const bool starts_word = at == text || !isalnum((unsigned char)at[-1]);
        is_in_header = at == text || at[-1] == '\n' ? *at == '[' : is_in_header;
        is_in_label = is_in_header && (is_in_label || *at == ' ');
        while (kind == FLAGS && scanned < at)
            scanned = after_character(scanned, &quote);
        const secret *known = *at == '/' && kind != FLAGS ? secret_at(&s->files, at) : NULL;
        if (!known && starts_word && (kind == DECK ? is_in_label : kind != OTHER_TEXT))
            known = secret_at(&s->words, at);
        const size_t length = known                    ? known->length
                              : !starts_path(text, at) ? 0
                              : kind == FLAGS          ? flag_path_length(at, quote)
                                                       : path_length(text, at);
        const char *substitute = known ? known->substitute : length ? "/redacted" : NULL;
        xb_text_append(&out, substitute ? substitute : at, substitute ? strlen(substitute) : 1);
        if (!known && length && quote) /* the closing quote went with the path */
            xb_text_append(&out, &quote, 1);
        at += length ? length : 1;
    }
    cJSON *string = out.failed ? NULL : cJSON_CreateString(out.data ? out.data : "");
    s->lacks_memory |= !string;
    free(out.data);
    return string;
}

static cJSON *substitute_for_host(const secrets *s, const char *name) {
    const secret *host = find_secret(&s->hosts, name, strlen(name));
    return cJSON_CreateString(host ? host->substitute : "");
}

/* The redacted value of an object's member, or NULL if it stays. */
static cJSON *substitute_for(secrets *s, const cJSON *member, bool is_variable) {
    static const char *const gone[] = {"uuid", "job_id", NULL}, *const of_site[] = {"SLURM_CLUSTER_NAME",
                                                                                    "SLURM_JOB_PARTITION", NULL};
    static const char *const free_text[] = {"label", "reason", "stopped", "compiler", "mpi", NULL};
    const char *text = cJSON_GetStringValue(member);
    if (!text)
        return NULL;
    if (is_one_of(member->string, gone))
        return cJSON_CreateNull();
    if (is_one_of(member->string, (const char *[]){"host", NULL}))
        return substitute_for_host(s, text);
    if (is_variable &&
        (is_one_of(member->string, of_site) || strstr(text, "GPU-") || strstr(text, "MIG-") || strchr(text, '/')))
        return cJSON_CreateString("redacted");
    return scrubbed(s, text,
                    strcmp(member->string, "deck") == 0    ? DECK
                    : strcmp(member->string, "flags") == 0 ? FLAGS
                    : is_one_of(member->string, free_text) ? FREE_TEXT
                                                           : OTHER_TEXT);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the reader allows */
static void scrub(secrets *s, cJSON *item) {
    for (cJSON *child = item->child, *next; child; child = next) {
        next = child->next;
        scrub(s, child);
        if (cJSON_IsArray(item) && cJSON_IsString(child) && is_one_of(item->string, (const char *[]){"hosts", NULL}))
            cJSON_ReplaceItemViaPointer(item, child, substitute_for_host(s, child->valuestring));
        cJSON *substitute =
            cJSON_IsObject(item)
                ? substitute_for(s, child, is_one_of(item->string, (const char *[]){"environment", NULL}))
                : NULL;
        if (substitute)
            xb_json_replace(item, child->string, substitute);
    }
}

xb_status xb_redact(cJSON *record, xb_error *error) {
    secrets s = {
        .hosts.compare = compare_in_any_case, .words.compare = compare_in_any_case, .files.compare = compare_exactly};
    const char *user = getenv("USER") ? getenv("USER") : getenv("LOGNAME");
    learn(&s, record, false);
    if (user)
        keep_secret(&s, &s.words, user, strlen(user), "user");
    if (!s.lacks_memory)
        scrub(&s, record);
    tdestroy(s.hosts.root, free);
    tdestroy(s.words.root, free);
    tdestroy(s.files.root, free);
    return s.lacks_memory ? XB_OUT_OF_MEMORY(error) : xb_json_check_memory(error);
}
