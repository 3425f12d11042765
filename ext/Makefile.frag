CARGO_TARGET_DIR ?= $(top_builddir)/target

all build-modules: modules/flow_php.so

# Not phony: `sudo make install` must not call cargo, since root seldom has the user's Rust.
modules/flow_php.so: Makefile $(top_srcdir)/../Cargo.lock $(shell find $(top_srcdir)/../src -type f)
	cd $(top_srcdir)/.. && PHP="$(PHP_EXECUTABLE)" PHP_CONFIG="$(FLOW_PHP_CONFIG)" \
		"$(CARGO)" build --release --locked $(FLOW_FEATURES) --target-dir "$(CARGO_TARGET_DIR)"
	$(mkinstalldirs) modules
	cd $(top_srcdir)/.. && cp "$(CARGO_TARGET_DIR)/release/$(FLOW_LIBRARY)" $(top_builddir)/$@
