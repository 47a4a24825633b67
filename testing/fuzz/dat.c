#include "fuzz.h"

#include "cli/xhpcg/dat.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const memory_file file = as_file(bytes, length);
    xb_error error = {""};
    xb_hpcg_inputs inputs = {.ranks = 1 + (uint32_t)length % 8};
    if (accepts(xb_read_hpcg_dat(file.path, &inputs, &error), &error))
        for (int axis = XB_INPUT_NX; axis <= XB_INPUT_NZ; axis++)
            require(inputs.values[axis] >= XB_HPCG_MIN_EXTENT && inputs.values[axis] % 8 == 0,
                    "the size must be one that runs", &error);
    close(file.descriptor);
    return 0;
}
