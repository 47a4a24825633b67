#include "device/cpu/extensions.h"

#include "base/text.h"

#ifdef __x86_64__
#include <cpuid.h>

static unsigned long reported_word(const xb_cpu_extension *extension) {
    unsigned registers[4] = {0};
    __get_cpuid_count(extension->leaf, extension->subleaf, &registers[0], &registers[1], &registers[2], &registers[3]);
    return registers[extension->word];
}
#else
#include <sys/auxv.h>

static unsigned long reported_word(const xb_cpu_extension *extension) {
    return getauxval(extension->word);
}
#endif

xb_status xb_check_cpu_extensions(xb_error *error) {
    char missing[512] = "";
    for (const xb_cpu_extension *extension = xb_kernel_extensions; extension->name; extension++)
        if (extension->is_used && !(reported_word(extension) >> extension->bit & 1))
            xb_list_add(missing, sizeof missing, ", ", extension->name);
    if (!missing[0])
        return XB_OK;
    return XB_FAIL(error, XB_NO_RESOURCE,
                   "the cpu kernels were compiled for a CPU with %s, which this one lacks; run make on this machine, "
                   "or give make its target, as in CPU_FLAGS=-march=NAME",
                   missing);
}
