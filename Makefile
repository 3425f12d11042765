# Every target does the set-up that it needs, so any of them works on a fresh clone.

EXTENSION := build/flow_php.so
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
LIBRARY := release/libflow_php.$(if $(filter Darwin,$(shell uname -s)),dylib,so)
DIST := build/dist
PHP85 := $(CURDIR)/build/php85
VENV := build/venv
BENCH_VENV := build/bench-venv
# Name another in the environment to keep Spark, which is large, outside the clone.
SPARK_VENV ?= build/spark
WITH_SPARK := FLOW_TEST_CLUSTER=required FLOW_TEST_SPARK_VENV=$(abspath $(SPARK_VENV)) \
	FLOW_TEST_TPCHGEN=$(abspath $(SPARK_VENV))/bin/tpchgen-cli

# mago only reads what is listed under `includes`, so the stubs are checked as a workspace of their own.
MAGO_ON_STUBS := mago --workspace stubs --config mago.toml

# Where rustup and `cargo install` put their programs. Added once, since every new PATH compiles the bindings again.
ifeq ($(MAKELEVEL),0)
export PATH := $(PATH):$(or $(CARGO_HOME),$(HOME)/.cargo)/bin
endif

# The dependencies of the release build serve the other builds too. Our own crate takes minutes at each full optimization.
OWN_CRATE := --config profile.release.package.flow_php

# Runs targets two at a time, and prints the output of each in one piece. One that fails does not stop the others.
IN_PAIRS := --jobs=2 --keep-going --no-print-directory $(if $(filter output-sync,$(.FEATURES)),--output-sync=target)

.PHONY: extension extension-php85 build setup dist test test-php85 test-install spark test-spark test-cluster cargo-test lint demo interop bench
.PHONY: phpunit-rust phpunit-plain phpunit-once phpunit-native-formats phpunit-php85-php phpunit-php85-rust

# The rename leaves a running PHP process its old copy. Writing over a loaded library would crash it.
extension:
	@tools/setup --build
	cargo build --release --locked
	mkdir -p build
	cp $(TARGET_DIR)/$(LIBRARY) $(EXTENSION).new
	mv -f $(EXTENSION).new $(EXTENSION)

build: setup extension
	COMPOSER_ALLOW_SUPERUSER=1 composer dump-autoload --dev --no-interaction

setup:
	@tools/setup

dist: extension
	rm -rf $(DIST)
	tools/dist $(DIST) $(EXTENSION)

test: build
	@tools/install-stores || echo "The tests that need that store will be skipped."
	@$(MAKE) $(IN_PAIRS) phpunit-rust phpunit-plain phpunit-once cargo-test phpunit-native-formats

# It has a target directory of its own, which starts as a copy so that only what depends on PHP is compiled again.
extension-php85: build
	@tools/install-php85
	test -d $(PHP85)/target || { mkdir $(PHP85)/target && cp -Rp $(TARGET_DIR)/release $(PHP85)/target; }
	PHP=$(PHP85)/bin/php PHP_CONFIG=$(PHP85)/bin/php-config \
		cargo build --release --locked --target-dir $(PHP85)/target $(OWN_CRATE).opt-level=0

test-php85: extension-php85
	@PHP=$(PHP85)/bin/php FLOW_TEST_EXTENSION=$(PHP85)/target/$(LIBRARY) $(MAKE) $(IN_PAIRS) phpunit-php85-php phpunit-php85-rust

test-install: dist extension-php85
	tests/Install/from-source $(DIST) $(TARGET_DIR) $(PHP85)/bin/php $(PHP85)/target/$(LIBRARY)

spark:
	@tools/setup --spark
	@tools/install-spark $(SPARK_VENV) tpchgen-cli

test-spark: build spark
	$(WITH_SPARK) tools/spark.php local tools/phpunit rust --exclude-group long --filter 'Tests.Cluster\W|"cluster\.md'

test-cluster: build spark
	$(WITH_SPARK) tools/spark.php cluster tools/phpunit rust tests/Cluster

# Here a database test that cannot run fails. Elsewhere it is skipped.
PHPUNIT := FLOW_TEST_DATABASES=required tools/phpunit

# Of the long tests, those in the group "once" need one backend, and those in "slow" each of them once.
phpunit-rust phpunit-plain: phpunit-%:
	$(PHPUNIT) $* --exclude-group once

phpunit-once:
	$(PHPUNIT) rust --group once

# PhpBackend on the formats that the plain pass cannot read.
phpunit-native-formats:
	$(PHPUNIT) php --exclude-group once,slow --filter 'Tests.(Arrow|Delta|Excel|Parquet)\W'

# Under a second PHP, the folders that take long run on one backend.
phpunit-php85-php:
	$(PHPUNIT) php --exclude-group once,slow --filter '/^(?!Flow.Tests.(Parity|Native|Hosts|Parquet)\W)/'

phpunit-php85-rust:
	$(PHPUNIT) rust --exclude-group once,slow \
		--filter '/^(?!Flow.Tests.(CSV|Database|Docs|Filesystem|Install|JSON|Listing|Streams|Writing)\W)/'

# Cargo would look for make's job slots, which it is not given.
cargo-test:
	MAKEFLAGS= MFLAGS= cargo test --release --locked \
		$(OWN_CRATE).opt-level=0 $(OWN_CRATE).debug-assertions=true $(OWN_CRATE).overflow-checks=true

lint: setup
	@tools/install-mago
	cargo fmt --check
	cargo clippy --release --locked --all-targets -- -D warnings
	cargo clippy --release --locked --all-targets --no-default-features -- -D warnings
	mago format --check
	$(MAGO_ON_STUBS) format --check .
	mago lint
	$(MAGO_ON_STUBS) lint .
	mago analyze
	mago guard

demo: build
	php -d extension=$(CURDIR)/$(EXTENSION) examples/demo.php

interop: build $(VENV)/ready
	$(VENV)/bin/python tests/Interop/run.py
	$(VENV)/bin/python tests/Interop/examples.py
	$(VENV)/bin/python tests/Interop/analytics.py
	$(VENV)/bin/python tests/Interop/joins.py
	$(VENV)/bin/python tests/Interop/arrow_ipc.py
	$(VENV)/bin/python tests/Interop/excel.py
	$(VENV)/bin/python tests/Interop/delta.py

$(VENV)/ready:
	@tools/setup --interop
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check pyarrow polars duckdb openpyxl deltalake
	touch $@

# BENCH holds the suites and options, as in: make bench BENCH="core shapes --runs 5"
bench: build $(BENCH_VENV)/ready
	$(BENCH_VENV)/bin/python bench/run.py $(BENCH)

$(BENCH_VENV)/ready:
	@tools/setup --python
	python3 -m venv --clear $(BENCH_VENV)
	$(BENCH_VENV)/bin/python -m pip install --quiet --disable-pip-version-check polars duckdb numpy tpchgen-cli pyarrow fastexcel xlsxwriter deltalake
	touch $@
