# The commands of docs/development.md. Each installs what it needs, and builds only under build/.

PREFIX ?= /usr/local
PYTHON ?= python3

export PYTHONPYCACHEPREFIX := $(CURDIR)/build/cache/python

APT := tools/apt-install.sh
VENV := build/venv
PROTOS := $(shell find proto -name '*.proto')
PROGRAMS := roomwire $(addprefix roomwire-,$(notdir $(wildcard services/*)))

# $(call configure,FOLDER,OPTIONS)
configure = cmake -S . -B $(1) -G Ninja --log-level=WARNING $(2) >/dev/null

.PHONY: build run test lint format bench streams install package clean python configure-tests build-tests build-asan
.PHONY: soak chaos soak-stack fixtures fuzz build-fuzz build-integration
# The targets share apt and one build folder, and Ninja already uses every core.
.NOTPARALLEL:

build:
	@$(APT) build plugins redis
	@$(call configure,build)
	@cmake --build build --target $(PROGRAMS)

run: build
	@exec build/bin/roomwire up $(ARGS)

test:
	@$(APT) python
	@$(PYTHON) -u tools/run_tests.py $(ONLY)

lint:
	@tools/lint.sh $(ONLY)

format:
	@tools/lint.sh --fix $(ONLY)

bench: build-tests python
	@$(APT) bench browser
	@ROOMWIRE_BIN=$(CURDIR)/build/bin PYTHONPATH=build/python:clients/python:tests/integration \
		$(VENV)/bin/python tests/bench/run.py $(ARGS)

fuzz: FUZZ_LEVEL := 1
fuzz: build-fuzz
	@$(APT) python
	@$(PYTHON) tools/fuzz.py --seconds $(or $(CPU_SECONDS),300) $(ONLY)

chaos:
	@PYTEST_ARGS="-s --faults $(or $(FAULTS),100) --seed $(or $(SEED),1)" \
		$(MAKE) --no-print-directory test ONLY=chaos

soak-stack: build python
	@ROOMWIRE_BIN=$(CURDIR)/build/bin PYTHONPATH=build/python:clients/python:tests:tests/integration \
		$(VENV)/bin/python -u -m chaos.soak --minutes $(or $(MINUTES),20)

soak: configure-tests
	@cmake --build build --target roomwire-sim
	@build/bin/roomwire-sim --seeds $(or $(SEEDS),1-2000) --jobs $$(nproc) --require-counts

mutants: configure-tests
	@$(APT) python
	@$(PYTHON) tools/mutants.py $(ONLY)

streams: build python
	@PYTHONPATH=build/python:clients/python:tests/integration $(VENV)/bin/python tests/streams/record.py $(ONLY)

fixtures: build configure-tests python
	@$(APT) node
	@cmake --build build --target compat-player
	@PYTHONPATH=build/python:clients/python:tests:tests/integration $(VENV)/bin/python -m compat.write $(ONLY)

# This and `package` remove the manifest: after `sudo make install`, only root could overwrite it.
install: build
	@rm -f build/install_manifest.txt
	@# Of the usual shells, only bash expands the tilde of PREFIX=~/DIR.
	@cmake --install build --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: build
	@$(APT) package
	@rm -f build/roomwire_*.deb build/install_manifest.txt
	@cpack --config build/CPackConfig.cmake -B build

clean:
	rm -rf build

configure-tests:
	@$(APT) build plugins redis unit
	@$(call configure,build,-DRW_TESTS=ON)

build-tests: configure-tests
	@cmake --build build

build-integration: build configure-tests
	@cmake --build build --target test-c-client

build-asan:
	@$(APT) build plugins redis unit
	@$(call configure,build/asan,-DRW_TESTS=ON -DRW_SANITIZE=ON -DCMAKE_BUILD_TYPE=None)
	@cmake --build build/asan

build-fuzz:
	@$(APT) build plugins unit fuzz
	@$(call configure,build/fuzz,-DRW_TESTS=ON -DRW_FUZZ=ON -DCMAKE_C_COMPILER=clang \
		-DCMAKE_BUILD_TYPE=None -DRW_FUZZ_LEVEL=$(or $(FUZZ_LEVEL),0))
	@cmake --build build/fuzz --target fuzzers

# The virtual environment, and the protocols as Python modules.
python: build/python/.generated

$(VENV)/.installed: tools/requirements.txt
	@$(APT) python
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

build/python/.generated: $(PROTOS) $(VENV)/.installed
	@rm -rf $(@D) && mkdir -p $(@D)
	@$(VENV)/bin/python -m grpc_tools.protoc -I proto --python_out $(@D) --pyi_out $(@D) $(PROTOS)
	@touch $@
