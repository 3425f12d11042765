# Every target does the set-up that it needs, so any of them works on a fresh clone.

EXTENSION := build/flow_php.so
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
LIBRARY := $(TARGET_DIR)/release/libflow_php.$(if $(filter Darwin,$(shell uname -s)),dylib,so)
NATIVE_PHP := php -d extension=$(CURDIR)/$(EXTENSION)
PHPUNIT = "$$(command -v phpunit)"
VENV := build/venv
BENCH_VENV := build/bench-venv

# mago only reads what is listed under `includes`, so the stubs are checked as a workspace of their own.
MAGO_ON_STUBS := mago --workspace stubs --config mago.toml

# Where rustup and `cargo install` put their programs.
export PATH := $(PATH):$(or $(CARGO_HOME),$(HOME)/.cargo)/bin

.PHONY: build setup test lint demo interop bench

# The rename leaves a running PHP process its old copy. Writing over a loaded library would crash it.
build: setup
	cargo build --release --locked
	mkdir -p build
	cp $(LIBRARY) $(EXTENSION).new
	mv -f $(EXTENSION).new $(EXTENSION)
	COMPOSER_ALLOW_SUPERUSER=1 composer dump-autoload --dev --no-interaction

setup:
	@tools/setup

# Here a database test that cannot run fails. Elsewhere it is skipped.
test: export FLOW_TEST_DATABASES := required
test: build
	cargo test --locked
	FLOW_TEST_BACKEND=php $(NATIVE_PHP) $(PHPUNIT)
	FLOW_TEST_BACKEND=rust $(NATIVE_PHP) $(PHPUNIT)
	FLOW_TEST_BACKEND=php php $(PHPUNIT)

lint: setup
	@tools/install-mago
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	mago format --check
	$(MAGO_ON_STUBS) format --check .
	mago lint
	$(MAGO_ON_STUBS) lint .
	mago analyze
	mago guard

demo: build
	$(NATIVE_PHP) examples/demo.php

interop: build $(VENV)/ready
	$(VENV)/bin/python tests/Interop/run.py

$(VENV)/ready:
	@tools/setup --python
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check pyarrow duckdb
	touch $@

# BENCH holds the suites and options, as in: make bench BENCH="core shapes --runs 5"
bench: build $(BENCH_VENV)/ready
	$(BENCH_VENV)/bin/python bench/run.py $(BENCH)

$(BENCH_VENV)/ready:
	@tools/setup --python
	python3 -m venv --clear $(BENCH_VENV)
	$(BENCH_VENV)/bin/python -m pip install --quiet --disable-pip-version-check polars duckdb numpy tpchgen-cli
	touch $@
