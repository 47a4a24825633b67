# make install, make uninstall and make dist.

PREFIX = /usr/local
VERSION := $(shell sed -n 's/.*XB_VERSION "\(.*\)"/\1/p' src/base/version.h)
TARGET = $(call quoted,$(DESTDIR)$(PREFIX))
DIST = xbench-$(VERSION)

.PHONY: install uninstall dist
install: all
	install -D -m 755 $(BUILD)/xbench $(TARGET)/bin/xbench
	ln -sf xbench $(TARGET)/bin/xhpcg
	install -D -m 644 docs/xbench.1 $(TARGET)/share/man/man1/xbench.1
	ln -sf xbench.1 $(TARGET)/share/man/man1/xhpcg.1
	install -D -m 644 setup/completion.bash $(TARGET)/share/bash-completion/completions/xbench
	install -D -m 644 -t $(TARGET)/share/xbench/decks $(DECK_FILES)
	install -D -m 644 -t $(TARGET)/share/xbench/reframe setup/reframe/*.py
	install -D -m 644 -t $(TARGET)/share/doc/xbench README.md COPYING
	install -D -m 644 -t $(TARGET)/share/doc/xbench/docs $(filter-out %.1,$(wildcard docs/*.*))
	rm -rf $(TARGET)/share/xbench/references
	for file in $(wildcard references/*/*.json); do install -D -m 644 $$file $(TARGET)/share/xbench/$$file || exit; done
ifdef SYCL_FOUND
	install -D -m 644 -t $(TARGET)/lib/xbench $(SYCL_SHIM)
endif
ifdef CJSON_PREREQUISITE
	install -D -m 644 -t $(TARGET)/lib/xbench $(DEPS)/cjson/lib/libcjson.so.1 $(DEPS)/cjson/copyright
endif
	echo "installed in "$(TARGET)

uninstall:
	cd $(TARGET) && rm -rf bin/xbench bin/xhpcg share/man/man1/xbench.1 share/man/man1/xhpcg.1 \
	    share/bash-completion/completions/xbench share/xbench share/doc/xbench lib/xbench

# The tarball names its commit in a file, since it has no git.
dist:
	rm -rf $(BUILD)/$(DIST)
	mkdir -p $(BUILD)/$(DIST)
	cp -R Makefile README.md COPYING .clang-format .clang-tidy ruff.toml .ci \
	    cuda docs hip kernels opencl references setup src sycl testing $(BUILD)/$(DIST)
	echo $(COMMIT) > $(BUILD)/$(DIST)/COMMIT
	tar -C $(BUILD) --owner=0 --group=0 --numeric-owner --exclude=__pycache__ -czf $(BUILD)/$(DIST).tar.gz $(DIST)
	rm -rf $(BUILD)/$(DIST)
	echo "wrote $(BUILD)/$(DIST).tar.gz"
