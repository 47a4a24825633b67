# make test [FULL=1], make lint and make fuzz.

TEST_SOURCES := $(sort $(wildcard testing/test_*.c))
TESTS = $(TEST_SOURCES:testing/test_%.c=%)
FULL = 0
SLOWEST_TESTS = spills failures ranks oclgrind opencl amd sycl # start first, so that none is left running alone
TEST_PROGRAMS = $(addprefix $(BUILD)/testing/test_,$(filter $(TESTS),$(SLOWEST_TESTS)) $(filter-out $(SLOWEST_TESTS),$(TESTS)))
SUPPORT_OBJECTS := $(patsubst %.c,$(OBJ)/%.o,$(wildcard testing/support/*.c))
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(OBJ)/%.o) $(SUPPORT_OBJECTS)
TEST_FLAGS = $(CMOCKA_CFLAGS) -DBUILD_FOLDER='"$(abspath $(BUILD))"' -DSOURCE_FOLDER='"$(CURDIR)"'
MOCKS := $(BUILD)/testing/xbench-mock $(BUILD)/testing/xbench-without-mpi $(BUILD)/testing/nvml/libnvidia-ml.so.1 \
         $(if $(wildcard /usr/include/rocm_smi/rocm_smi.h),$(BUILD)/testing/rocm/librocm_smi64.so.1)
AMD_SMI_MOCK := $(if $(and $(AMD_SMI_FOUND),$(shell grep -sl AMDSMI_MAX_NUM_XCP $(AMD_SMI_HOME)/include/amd_smi/amdsmi.h)),$(BUILD)/testing/amd_smi/libamd_smi.so)
MOCK_OBJECTS := $(patsubst %,$(OBJ)/testing/mock/%.o,drivers failures ipc nodes queue rules shortcuts)
XBENCH_DATA ?= ../shared/data
SETTING_tests = $(TEST_FLAGS) $(CMOCKA_LIBS)

.PHONY: test test-programs lint fuzz run-fuzzers
test-programs: all $(MOCKS) $(AMD_SMI_MOCK) $(TEST_PROGRAMS)

# The tests take two cores, so their build does too unless -j says otherwise.
test: $(filter all run install,$(MAKECMDGOALS))
	$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j2) test-programs
	XBENCH_TEST_FULL=$(FULL) XBENCH_DATA=$(call quoted,$(abspath $(XBENCH_DATA))) testing/run-tests $(TEST_PROGRAMS)

$(TEST_OBJECTS): OWN_FLAGS = $(TEST_FLAGS)
$(TEST_OBJECTS): $(OBJ)/tests.setting | $(CMOCKA_PREREQUISITE)

# These two see into a driver.
DRIVER_TEST_OBJECTS = $(OBJ)/testing/test_amd.o $(OBJ)/testing/test_opencl.o
$(DRIVER_TEST_OBJECTS): OWN_FLAGS += $(SETTING_backends) $(SETTING_hip) $(SETTING_opencl)
$(DRIVER_TEST_OBJECTS): $(OBJ)/backends.setting $(OBJ)/hip.setting $(OBJ)/opencl.setting

$(BUILD)/testing/test_%: $(OBJ)/testing/test_%.o $(SUPPORT_OBJECTS) $(filter-out %/main.o,$(OBJECTS)) $(OBJ)/link.setting
	mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(CMOCKA_LIBS) $(XB_LDLIBS)

$(OBJ)/testing/mock/nodes.o: OWN_FLAGS = $(SETTING_mpi)
$(OBJ)/testing/mock/nodes.o: $(OBJ)/mpi.setting

# The whole program, with mock GPUs in place of the real drivers, and rules that can be shrunk.
$(BUILD)/testing/xbench-mock: $(MOCK_OBJECTS) $(filter-out %/device/registry.o %/known_rules.o,$(OBJECTS)) $(OBJ)/link.setting
	mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(patsubst %,-Wl$(comma)--wrap=%,malloc calloc realloc strdup posix_memalign free) $(XB_LDLIBS)

$(BUILD)/testing/xbench-without-mpi: src/comm/mpi.c $(filter-out %/comm/mpi.o,$(OBJECTS)) $(OBJ)/link.setting
	mkdir -p $(@D)
	$(LINK) $(XB_CPPFLAGS) -o $@ $(filter %.c %.o,$^) $(XB_LDLIBS)

$(BUILD)/testing/nvml/libnvidia-ml.so.1: testing/mock/nvml.c testing/mock/heat.h
$(BUILD)/testing/rocm/librocm_smi64.so.1: testing/mock/rocm_smi.c
$(filter %.so.1,$(MOCKS)):
	mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -shared -fPIC -o $@ $<

# It takes the name that xbench looks for, which has the header's version.
$(BUILD)/testing/amd_smi/libamd_smi.so: testing/mock/amd_smi.c $(OBJ)/src/device/telemetry/amd_smi.o
	mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(SETTING_amd_smi) $(WARNINGS) -shared -fPIC -o $@ $<
	ln -sf $(@F) $(@D)/$$(grep -aom 1 'libamd_smi\.so\.[0-9]*' $(lastword $^) | head -n 1)

FUZZERS = $(basename $(notdir $(wildcard testing/fuzz/*.c)))
FUZZ_SECONDS = 60

fuzz:
	$(MAKE) run-fuzzers BUILD=$(BUILD)/fuzz CC=clang CUDA=0 HIP=0 OPENCL=0 SYCL=0 MPI=0 NETCDF=0 CPU_FLAGS=-fno-sanitize=all \
	    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all'

run-fuzzers: $(FUZZERS:%=$(BUILD)/fuzzers/%.run)
.PRECIOUS: $(BUILD)/fuzzers/%

$(BUILD)/fuzzers/%.run: $(BUILD)/fuzzers/% all
	XBENCH_DATA=$(call quoted,$(abspath $(XBENCH_DATA))) testing/fuzz/run $(BUILD) $* $(FUZZ_SECONDS)

$(BUILD)/fuzzers/gauge: testing/support/gauge_writer.h
$(BUILD)/fuzzers/%: testing/fuzz/%.c testing/fuzz/fuzz.h $(filter-out %/main.o,$(OBJECTS))
	mkdir -p $(@D)
	$(LINK) $(XB_CPPFLAGS) -fsanitize=fuzzer -o $@ $(filter %.c %.o,$^) $(XB_LDLIBS)

$(BUILD)/testing/list_kernels: $(OBJ)/testing/list_kernels.o $(filter-out %/main.o,$(OBJECTS)) $(OBJ)/link.setting
	mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(XB_LDLIBS)

lint: $(BUILD)/testing/list_kernels $(CMOCKA_PREREQUISITE)
	HOST_FLAGS=$(call quoted,$(XB_CPPFLAGS) -std=c11 -fopenmp $(CMOCKA_CFLAGS) $(SETTING_cuda) $(SETTING_hip) $(SETTING_opencl) $(SETTING_netcdf) $(SETTING_hwloc) $(SETTING_amd_smi) $(SETTING_mpi) $(SETTING_backends)) \
	    LIST_KERNELS=$< testing/lint $(BACKEND_SOURCES)

-include $(TEST_OBJECTS:.o=.d) $(MOCK_OBJECTS:.o=.d) $(OBJ)/testing/list_kernels.d
