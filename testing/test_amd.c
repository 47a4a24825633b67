/* The HIP driver on AMD's GPUs: its facts from a mock of the runtime, and its code from hipRTC 6. This program has a
   copy of the driver of its own, so that it can replace the driver's table of functions. */
#include "support/default_kernels.h"

#define BUILT 1
#define NOT_BUILT 0

#if XB_DRIVER_hip && defined(__HIP_PLATFORM_AMD__)

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>

#undef HIP_VERSION_MAJOR
#define HIP_VERSION_MAJOR 6 /* which names the libraries */
#define xb_hip_driver own_hip_driver
extern const xb_driver own_hip_driver;
#include "../hip/driver.c" /* NOLINT(bugprone-suspicious-include) */

static hipError_t get_device(hipDevice_t *device, int ordinal) {
    *device = ordinal;
    return hipSuccess;
}

static hipError_t get_text(char *text, int size, hipDevice_t device) {
    xb_print(text, (size_t)size, "%04X:02:00.0", (unsigned)device);
    return hipSuccess;
}

static hipError_t get_total_memory(size_t *bytes, hipDevice_t device) {
    (void)device;
    *bytes = 128 * XB_GIB;
    return hipSuccess;
}

static hipError_t get_properties(hipDeviceProp_t *properties, int device) {
    (void)device;
    *properties = (hipDeviceProp_t){.gcnArchName = "gfx942:sramecc+:xnack-", .warpSize = 64};
    return hipSuccess;
}

static hipError_t get_uuid(hipUUID *uuid, hipDevice_t device) {
    (void)uuid, (void)device;
    return hipErrorNotSupported;
}

static hipError_t get_attribute(int *value, hipDeviceAttribute_t which, int device) {
    *value = which == hipDeviceAttributeIntegrated && device == 1;
    return hipSuccess;
}

static hipError_t get_driver_version(int *version) {
    *version = 60342134;
    return hipSuccess;
}

static hiprtcResult get_compiler_version(int *major, int *minor) {
    *major = 9, *minor = 0;
    return HIPRTC_SUCCESS;
}

static void the_release_the_waves_and_an_apu_are_recorded(void **state) {
    (void)state;
    api.get_device = get_device, api.get_name = api.get_pci_address = get_text;
    api.get_total_memory = get_total_memory, api.get_properties = get_properties, api.get_uuid = get_uuid;
    api.get_attribute = get_attribute, api.get_driver_version = get_driver_version;
    api.compiler_version = get_compiler_version;
    for (int ordinal = 0; ordinal < 2; ordinal++) {
        xb_device_info info = {.ordinal = ordinal};
        assert_ok(describe_device(&info, &last_error));
        assert_string_equal(info.compiler, "hipRTC of ROCm 6.3");
        assert_int_equal(info.wave_width, 64);
        assert_int_equal(info.is_integrated, ordinal);
    }
}

static const char *target;

static void find_hiprtc_6(const char *architecture) {
    target = architecture;
    if (!dlopen("/opt/xbench/rocm-6/lib/libhiprtc.so.6", RTLD_NOW))
        skip_without("hipRTC 6", "setup/install-deps installs it");
}

/* The caller frees the code. */
static xb_binary compiled(const xb_kernel_spec *spec) {
    xb_binary binary;
    assert_ok(compile_without_device(target, spec, &binary, &last_error));
    free(binary.log);
    return binary;
}

static bool any_kernel_spills(const xb_kernel_spec *spec) {
    const xb_binary binary = compiled(spec);
    const bool spills = any_amd_kernel_spills(&binary);
    free(binary.code);
    return spills;
}

static void a_spill_is_noticed_in_the_kernel_that_has_it(void **state) {
    find_hiprtc_6(*state);
    const xb_kernel_spec greedy = triad_of(1024, 16);
    const xb_binary binary = compiled(&greedy);
    assert_true(xb_amd_kernel_spills(&binary, "stream_triad"));
    assert_false(xb_amd_kernel_spills(&binary, "stream_copy"));
    assert_true(any_amd_kernel_spills(&binary));
    free(binary.code);
}

/* Bit 17 of a global load or store is `nt` on gfx942 and `slc` on gfx90a. These are the stores of 16 bytes. */
static unsigned count_hinted_stores(const xb_kernel_spec *spec) {
    const xb_binary binary = compiled(spec);
    unsigned count = 0;
    for (size_t at = 0; at + sizeof(uint32_t) <= binary.size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, binary.code + at, sizeof word);
        count += (word & 0xFDFEC000U) == 0xDC7E8000U;
    }
    free(binary.code);
    return count;
}

static void non_temporal_code_has_the_hint(void **state) {
    find_hiprtc_6(*state);
    xb_kernel_spec spec = triad_of(256, 1);
    assert_int_equal(count_hinted_stores(&spec), 0);
    spec.code.is_non_temporal = true;
    assert_true(count_hinted_stores(&spec) > 0);
}

static xb_status compile_only(void *context, const xb_kernel_spec *spec, void **kernel, xb_error *error) {
    if (is_new_source(spec) && any_kernel_spills(spec))
        return XB_FAIL(error, XB_FAILED, "it spills on %s", target);
    if (spec->group_size % 64 != 0 && strcmp(spec->file, "icon/staged.cl") == 0)
        return XB_FAIL(error, XB_FAILED, "%u work items are not whole waves", spec->group_size);
    return xb_cpu_driver.build(context, spec, kernel, error);
}

static void no_default_kernel_spills(void **state) {
    find_hiprtc_6(*state);
    const xb_device_info info = stand_in_for(target, 64, compile_only);
    build_cases(&info, DEMANDING_CASES, 1);
}

static unsigned partial_waves;

static xb_status count_partial_waves(void *context, const xb_kernel_spec *spec, void **kernel, xb_error *error) {
    partial_waves += is_new_source(spec) && strcmp(spec->name, "qcd_dslash") == 0 && spec->group_size % 64 != 0;
    return xb_cpu_driver.build(context, spec, kernel, error);
}

/* A device with waves of 32 keeps its smaller groups. */
TEST(the_groups_of_dslash_are_whole_waves) {
    for (unsigned wave_width = 32; wave_width <= 64; wave_width *= 2) {
        const xb_device_info info =
            stand_in_for(wave_width == 64 ? "gfx942" : "gfx1100", wave_width, count_partial_waves);
        partial_waves = 0;
        build_cases(&info,
                    "[staggered.dslash]\nlattice = 4^4\nvectors = 1, 4, 9, 16\n[wilson.dslash]\nlattice = 4^4\n"
                    "vectors = 1, 3, 7, 12\n[mobius.dslash]\nlattice = 2^4\nls = 2, 10, 12, 14, 24, 32\n",
                    SIZE_MAX);
        assert_int_equal(partial_waves > 0, wave_width == 32);
    }
}

static xb_status compare_unrolled(void *context, const xb_kernel_spec *spec, void **kernel, xb_error *error) {
    xb_kernel_spec unrolled = *spec;
    unrolled.code.is_unrolled = true;
    assert_true(is_new_source(spec) && is_new_source(&unrolled));
    const xb_binary before = compiled(spec), after = compiled(&unrolled);
    const bool spills = any_amd_kernel_spills(&after);
    free(before.code), free(after.code);
    EXPECT(!spills && after.size > before.size + 2048, "%zu bytes of code became %zu", before.size, after.size);
    return xb_cpu_driver.build(context, spec, kernel, error);
}

static void unrolled_hops_are_more_code_that_does_not_spill(void **state) {
    find_hiprtc_6(*state);
    const xb_device_info info = stand_in_for(target, 64, compare_unrolled);
    build_cases(&info, "[staggered.dslash]" WHOLE, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_release_the_waves_and_an_apu_are_recorded),
                                       cmocka_unit_test(the_groups_of_dslash_are_whole_waves)};
    const struct CMUnitTest sweeps[] = {
        FOR_TARGET(a_spill_is_noticed_in_the_kernel_that_has_it, "gfx942"),
        FOR_TARGET(non_temporal_code_has_the_hint, "gfx942"),
        FOR_TARGET(unrolled_hops_are_more_code_that_does_not_spill, "gfx942"),
        FOR_TARGET(no_default_kernel_spills, "gfx942"),
        FOR_TARGET(no_default_kernel_spills, "gfx90a"),
    };
    return RUN_WITH_SWEEPS(tests, sweeps);
}

#else

TEST(the_hip_driver_is_built_for_amd) {
    skip_without("HIP for AMD", "the backend was not built for that platform");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_hip_driver_is_built_for_amd)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
