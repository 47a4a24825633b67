#include "fuzz.h"

#include "../support/gauge_writer.h"
#include "workloads/qcd/io/reader.h"

int LLVMFuzzerInitialize(const int *count, char ***arguments);

/* Seeds the corpus, which is the last argument if it is a folder, with the files that the tests write. */
int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    const char *corpus = (*arguments)[*count - 1];
    struct stat found;
    for (size_t i = 0; i < GAUGE_SAMPLES && stat(corpus, &found) == 0 && S_ISDIR(found.st_mode); i++) {
        char path[4096];
        xb_print(path, sizeof path, "%s/sample-%zu", corpus, i);
        require(write_gauge_sample(path, gauge_sample_on((xb_lattice){{2, 2, 2, 2}}, i)), "a seed must be written",
                &(xb_error){""});
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const memory_file input = as_file(bytes, length);
    xb_error error = {""};
    xb_gauge_file file;
    if (accepts(xb_open_gauge_file(&file, input.path, &error), &error)) {
        const xb_lattice lattice = file.header.lattice.extent[0] ? file.header.lattice : (xb_lattice){{4, 4, 4, 4}};
        if (accepts(xb_fit_gauge_file(&file, &lattice, &error), &error))
            accepts(xb_verify_gauge_file(&file, &(double){0}, &error), &error);
    }
    xb_close_gauge_file(&file);
    close(input.descriptor);
    return 0;
}
