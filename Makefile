# make [run | test | install | dist | info | lint | fuzz | clean] [CUDA=0|1] [HIP=0|1] [OPENCL=0|1] [SYCL=0|1]
#      [NETCDF=0|1] [HWLOC=0|1] [AMD_SMI=0|1] [MPI=0|1] [arch=NAME]
# docs/building.md lists the variables.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

# Common names are not taken from the environment, where modules and conda give them other meanings.
ifeq ($(origin arch),command line)
ifeq ($(wildcard setup/Make.$(arch)),)
$(error there is no setup/Make.$(arch); choose from: $(patsubst setup/Make.%,%,$(wildcard setup/Make.*)))
endif
include setup/Make.$(arch)
endif

BUILD = build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2
WARNINGS ?= -Wall -Wextra
DECK = quick

include setup/backends.mk
include setup/libraries.mk

# -std=c11 alone would forbid fused multiply-adds, which every GPU compiler uses.
XB_CPPFLAGS = -D_GNU_SOURCE -Isrc -Ikernels $(CJSON_CFLAGS) $(CPPFLAGS)
XB_CFLAGS = -std=c11 -fopenmp -ffp-contract=fast $(WARNINGS) $(CFLAGS)
XB_LDLIBS = $(OPTIONAL_LDLIBS) $(if $(CJSON_PREREQUISITE),$(INSTALLED_RUN_PATH)) $(CJSON_LIBS) -ldl -lpthread -lm $(LDLIBS)
COMPILE = $(CC) $(XB_CPPFLAGS) $(XB_CFLAGS)
LINK = $(CC) $(XB_CFLAGS) $(LDFLAGS)

SOURCES := $(sort $(shell find src -name '*.c'))
CPU_KERNEL_SOURCES := $(foreach source,$(SOURCES),$(if $(findstring /simd/,$(source)),$(source)))
HOST_SOURCES := $(filter-out $(CPU_KERNEL_SOURCES),$(SOURCES))
KERNEL_FILES := $(sort $(wildcard kernels/*.* kernels/*/*.*))
# The cpu backend shares the arithmetic in kernels/.
CPU_KERNEL_FILES := $(sort $(shell find src -path '*/simd*' -name '*.[ch]')) $(KERNEL_FILES)
DECK_FILES := $(sort $(wildcard setup/decks/*.ini))

OBJ := $(BUILD)/obj
CPU_KERNEL_OBJECTS := $(foreach set,real $(if $(WIDE_CPU_FLAGS),wide),$(CPU_KERNEL_SOURCES:%.c=$(OBJ)/%.$(set)8.o) \
                      $(patsubst %.c,$(OBJ)/%.$(set)4.o,$(filter-out %_fp64.c,$(CPU_KERNEL_SOURCES))))
OBJECTS := $(patsubst %.c,$(OBJ)/%.o,$(HOST_SOURCES) $(BACKEND_SOURCES)) $(CPU_KERNEL_OBJECTS) \
           $(OBJ)/kernels.o $(OBJ)/decks.o $(OBJ)/schema.o $(OBJ)/version.o

ifndef V
.SILENT:
endif

.PHONY: all run cpu-kernels info clean FORCE
all: $(BUILD)/xbench $(BUILD)/xhpcg

cpu-kernels: $(CPU_KERNEL_OBJECTS)

run: $(BUILD)/xbench
	$(BUILD)/xbench run $(DECK)

SYCL_SHIM := $(if $(SYCL_FOUND),$(BUILD)/libxbench-sycl.so)
$(BUILD)/xbench: $(OBJECTS) $(OBJ)/link.setting | $(SYCL_SHIM) $(BUILD)/references
	echo "link $@ (backends: $(strip $(BACKENDS))$(if $(MPI_FOUND),; with MPI))"
	$(LINK) -o $@ $(OBJECTS) $(XB_LDLIBS)

$(BUILD)/libxbench-sycl.so: sycl/shim.cpp sycl/shim.h $(OBJ)/shim.setting
	echo "c++ $<"
	$(SETTING_shim) -o $@

$(BUILD)/xhpcg: | $(BUILD)/xbench
	ln -sf xbench $@

$(BUILD)/references:
	mkdir -p $(@D)
	ln -sfnr references $@

# A .setting file changes only when its text does, so a changed flag rebuilds just what depends on it.
$(OBJ)/%.setting: FORCE
	mkdir -p $(@D)
	printf '%s\n' $(call quoted,$(SETTING_$*)) > $@.new
	if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
.PRECIOUS: $(OBJ)/%.setting

c_string = "$(subst ",\",$(subst \,\\,$(strip $(1))))"
COMMIT = $(or $(and $(wildcard .git),$(shell git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null)),\
              $(shell cat COMMIT 2>/dev/null),unknown)
SETTING_compile = $(COMPILE)
SETTING_cpu = $(CPU_FLAGS)$(if $(WIDE_CPU_FLAGS), and $(WIDE_CPU_FLAGS))
SETTING_link = $(LINK) $(XB_LDLIBS) $(OBJECTS)
SETTING_shim = $(SYCL_COMPILER) $(CPPFLAGS) $(SETTING_sycl) $(filter-out -W%-prototypes,$(WARNINGS)) $(CXXFLAGS) \
    -DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING -shared -fPIC sycl/shim.cpp $(LDFLAGS) -L$(SYCL_HOME)/lib -lsycl \
    $(call run_path,$(SYCL_HOME)/lib)
SETTING_embedded = $(KERNEL_FILES) $(DECK_FILES)
SETTING_version = const char xb_commit[] = $(call c_string,$(COMMIT)), \
    xb_compiler[] = $(call c_string,$(shell $(CC) --version | head -n 1)), \
    xb_compiler_flags[] = $(call c_string,$(XB_CFLAGS); cpu kernels: $(SETTING_cpu)), \
    xb_cpu_kernel_sha256[] = "$(firstword $(shell cat $(CPU_KERNEL_FILES) | sha256sum))";

$(OBJ)/%.o: %.c $(OBJ)/compile.setting | $(CJSON_PREREQUISITE)
	echo "cc $<"
	mkdir -p $(@D)
	$(COMPILE) $(OWN_FLAGS) -MMD -MP -c $< -o $@

# Unless it is told, gcc copies structs of SIMD vectors through memory and in small pieces.
SIMD_FLAGS := -Wno-psabi $(if $(call compiles,-Werror --param=sra-max-scalarization-size-Ospeed=1),--param=sra-max-scalarization-size-Ospeed=2048)
CPU_KERNEL_FLAGS = $(CPU_FLAGS) $(if $(WIDE_CPU_FLAGS),-DXB_HAS_WIDE_SET)
WIDE_KERNEL_FLAGS = $(WIDE_CPU_FLAGS) -DXB_IS_WIDE_SET
# SIZE, SET, VARIABLE WITH ITS FLAGS
define cpu_kernel_rule
$(OBJ)/%.$(2)$(1).o: %.c $(OBJ)/compile.setting $(OBJ)/cpu.setting
	echo "cc $$< ($(1)-byte reals$(if $(filter wide,$(2)),$(comma) wide))"
	mkdir -p $$(@D)
	$$(COMPILE) $$(SIMD_FLAGS) $$($(3)) -DREAL_SIZE=$(1) -MMD -MP -c $$< -o $$@
endef
$(foreach size,4 8,$(eval $(call cpu_kernel_rule,$(size),real,CPU_KERNEL_FLAGS)))
$(foreach size,4 8,$(eval $(call cpu_kernel_rule,$(size),wide,WIDE_KERNEL_FLAGS)))

# OBJECT, TABLE, FOLDER, FILES
define embedding_rule
$(OBJ)/$(1).o: $(4) setup/embed $(OBJ)/embedded.setting $(OBJ)/compile.setting
	setup/embed $(2) $(3) $(4) > $$(@:.o=.c)
	$$(COMPILE) -c $$(@:.o=.c) -o $$@
endef
$(eval $(call embedding_rule,kernels,xb_kernel_files,kernels,$(KERNEL_FILES)))
$(eval $(call embedding_rule,decks,xb_deck_files,setup/decks,$(DECK_FILES)))
$(eval $(call embedding_rule,schema,xb_schema_files,docs,docs/result.schema.json))

$(OBJ)/version.o: $(OBJ)/version.setting
	$(COMPILE) -x c -c $< -o $@

# Only a driver sees its vendor's headers, and only the registry which drivers there are.
$(OBJ)/cuda/%.o: OWN_FLAGS = $(SETTING_cuda)
$(OBJ)/hip/%.o: OWN_FLAGS = $(SETTING_hip)
$(OBJ)/opencl/%.o: OWN_FLAGS = $(SETTING_opencl)
$(OBJ)/src/device/registry.o: OWN_FLAGS = $(SETTING_backends)
$(OBJ)/src/device/registry.o: $(OBJ)/backends.setting
$(OBJ)/src/workloads/icon/grid_file.o: OWN_FLAGS = $(SETTING_netcdf)
$(OBJ)/src/workloads/icon/grid_file.o: $(OBJ)/netcdf.setting
$(OBJ)/src/device/locality.o: OWN_FLAGS = $(SETTING_hwloc)
$(OBJ)/src/device/locality.o: $(OBJ)/hwloc.setting
$(OBJ)/src/device/telemetry/amd_smi.o: OWN_FLAGS = $(SETTING_amd_smi)
$(OBJ)/src/device/telemetry/amd_smi.o: $(OBJ)/amd_smi.setting
$(OBJ)/src/comm/mpi.o: OWN_FLAGS = $(SETTING_mpi)
$(OBJ)/src/comm/mpi.o: $(OBJ)/mpi.setting
$(foreach source,$(BACKEND_SOURCES),$(eval $(OBJ)/$(source:.c=.o): $(OBJ)/$(patsubst %/,%,$(dir $(source))).setting))

info:
	echo "compiler  $(shell $(CC) --version | head -n 1)"
	echo "flags     "$(call quoted,$(XB_CFLAGS))
	echo "cpu       yes: OpenMP, kernels compiled with "$(call quoted,$(SETTING_cpu))
	echo "cuda      "$(call quoted,$(CUDA_REPORT))
	echo "hip       "$(call quoted,$(HIP_REPORT))
	echo "opencl    "$(call quoted,$(OPENCL_REPORT))
	echo "sycl      "$(call quoted,$(SYCL_REPORT))
	echo "mpi       "$(call quoted,$(MPI_REPORT))
	echo "netCDF    "$(call quoted,$(NETCDF_REPORT))
	echo "hwloc     "$(call quoted,$(HWLOC_REPORT))
	echo "AMD SMI   "$(call quoted,$(AMD_SMI_REPORT))
	echo "cJSON     "$(call quoted,$(CJSON_REPORT))
	echo "cmocka    "$(call quoted,$(CMOCKA_REPORT))

clean:
	rm -rf $(BUILD)

include setup/install.mk
include testing/tests.mk
-include $(OBJECTS:.o=.d)
