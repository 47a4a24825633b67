/* Changed copies of results, for the commands that read them. */
#ifndef XB_TESTING_FORGERY_H
#define XB_TESTING_FORGERY_H

#include "program.h"

#define RATED_SAMPLE SAMPLES_FOLDER "/result-1-rated.json"

/* The mock under its tiny rules 2. */
#define TINY_XBENCH "MOCK_RULES=tiny " MOCK_XBENCH

/* Runs the deck `rated` at the sizes and times of those rules, with further options, and gives the result. */
const cJSON *run_tiny_rated(const char *options, const char *path);

/* A path such as "cases/2/seconds/median". It must exist. */
cJSON *json_at(const cJSON *root, const char *path);
double number_at(const cJSON *root, const char *path);
const char *text_at(const cJSON *root, const char *path);

/* Puts JSON text there, or with NULL removes what is there. */
void change(const cJSON *root, const char *path, const char *json);

/* Replaces the first occurrence of a text in the result's deck. */
void edit_deck(const cJSON *record, const char *old, const char *replacement);

/* As if all runs of one case, or of every case, had taken longer by a factor. Only the former needs `ceiling = off`. */
void slow_down_case(const cJSON *entry, double factor);
void slow_down(const cJSON *record, double factor);

/* As if so many ranks had each run the deck alone, and case c had taken rank r longer by factor(r, c). The ceilings
   keep their time. */
void spread_over_ranks(const cJSON *record, int ranks, double (*factor)(int rank, int case_index));

/* Works out the ratings again, after a change. */
void rate_again(const cJSON *record);

/* With a right digest. */
void write_sealed(const char *path, const cJSON *record);

#endif
