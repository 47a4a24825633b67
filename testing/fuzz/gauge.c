#include "fuzz.h"

#include "gauge_file/verification.h"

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
