# Finds cJSON and cmocka, or else unpacks the distribution's packages under $(DEPS), which needs no root.
# Setting CJSON_LIBS or CMOCKA_LIBS, with CJSON_CFLAGS or CMOCKA_CFLAGS, takes the place of the search.

DEPS = $(BUILD)/deps
INSTALLED_RUN_PATH = -Wl,-rpath,'$$ORIGIN/../lib/xbench' # where make install puts an unpacked cJSON
PKG_CONFIG ?= pkg-config

# $(call find_library,VARIABLE,pkg-config name,library,Debian packages,names elsewhere,header)
define find_library
ifdef $(1)_LIBS
$(1)_REPORT := as given: $$($(1)_LIBS)
else ifeq ($$(shell $$(PKG_CONFIG) --exists $(2) 2>/dev/null && echo yes),yes)
$(1)_CFLAGS := $$(call include_if_present,$$(shell $$(PKG_CONFIG) --variable=includedir $(2)))
$(1)_LIBS := $$(shell $$(PKG_CONFIG) --libs $(2)) \
             $$(call run_path,$$(patsubst -L%,%,$$(shell $$(PKG_CONFIG) --libs-only-L $(2))))
$(1)_REPORT := $$(shell $$(PKG_CONFIG) --modversion $(2)), from pkg-config
else ifeq ($$(and $$(filter pkg-config,$$(PKG_CONFIG)),$$(call compiles,,$(6))),yes)
$(1)_LIBS := -l$(3)
$(1)_REPORT := on the compiler's own path
else
$(1)_PREREQUISITE := $$(DEPS)/$(3)/unpacked
$(1)_CFLAGS := -isystem $$(DEPS)/$(3)/include
$(1)_LIBS := -L$$(DEPS)/$(3)/lib -l$(3) -Wl,-rpath,$$(call quoted,$$(abspath $$(DEPS)/$(3)/lib))
$(1)_REPORT := not installed; make unpacks the distribution's package under $$(DEPS)
$$(DEPS)/$(3)/unpacked:
	setup/unpack-package $$(@D) '$(5)' $(4)
	touch $$@
endif
endef

quoted = '$(subst ','\'',$(1))'

$(eval $(call find_library,CJSON,libcjson,cjson,libcjson1 libcjson-dev,dnf: cjson-devel; Spack and conda: cjson,cjson/cJSON.h))
$(eval $(call find_library,CMOCKA,cmocka,cmocka,libcmocka0 libcmocka-dev,dnf: libcmocka-devel; Spack and conda: cmocka,cmocka.h))
