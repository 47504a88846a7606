PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CACHE ?= .cache
# Real tokenizers, one folder for each family. `make models` fetches them.
MODELS ?= $(or $(THINKCHECK_MODELS),$(wildcard $(CACHE)/models))
# The kit alone, and the kit with the developer's tools.
RUNNABLE := $(VENV)/.runnable
READY := $(VENV)/.installed
PYTEST := THINKCHECK_MODELS="$(MODELS)" $(BIN)/pytest
# The newest release of an engine in conformance/engines/releases.yaml.
newest = $(shell $(BIN)/python -c \
	'from thinkcheck.engines.releases import known_releases as k; print(k()["$(1)"].matrix[-1])')
VLLM = $(CACHE)/vllm-$(call newest,vllm)
SGLANG = $(CACHE)/sglang-$(call newest,sglang)

.PHONY: help run models test test-engines lint format report schemas bench bench-peers mutation
.PHONY: matrix matrix-docs matrix-parts matrix-part newest-release families-page docs commands-page
.DELETE_ON_ERROR:
# Many images set this, and every process would then compile its libraries again.
unexport PYTHONDONTWRITEBYTECODE
.NOTPARALLEL:

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "%-14s%s\n", $$1, $$2}'

run: $(RUNNABLE) ## Check every registered parser, on the embedded tokenizers
	@$(BIN)/thinkcheck run --tokenizers embedded $(ARGS)

models: $(READY) ## Fetch the real tokenizers from the Hugging Face hub, for the tests
	PYTHONPATH=tests/support $(BIN)/python tools/fetch_models.py $(CACHE)/models

test: $(READY) ## Run the tests; it lists those that it leaves out for want of real tokenizers
	$(PYTEST) -n 2 --dist loadfile $(ARGS)

test-engines: $(READY) ## Run the tests with engines, servers or a browser, and the slow tests
	$(PYTEST) -n 2 --dist loadfile -m 'engines or slow' $(ARGS)

lint: $(READY) ## Run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: $(READY) ## Format the code
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

report: $(RUNNABLE) ## Write the conformance report to out/
	$(BIN)/thinkcheck run --tokenizers embedded --json out/results.json --junit out/junit.xml \
		--markdown out/report.md --html out/report.html

schemas: $(READY) ## Write the JSON Schemas in docs/schemas from the models
	$(BIN)/python tools/schemas.py docs/schemas

families-page: $(READY) ## Write the table of docs/families.md from the family files
	PYTHONPATH=tests/support $(BIN)/python tools/families_page.py

commands-page: $(READY) ## Write docs/commands.md from the commands' help texts
	$(BIN)/python tools/commands_page.py

docs: $(READY) ## Build the docs as a site in out/site; a broken link fails it
	$(BIN)/python tools/docs_site.py out/site
	@echo "The front page is out/site/docs/index.html"

bench: $(READY) ## Measure speed and memory against the targets
	$(BIN)/python benchmarks/speed.py $(MODELS)
	$(BIN)/python benchmarks/report.py
	$(BIN)/python benchmarks/command.py
	$(BIN)/python benchmarks/deployments.py
	$(BIN)/python benchmarks/readers.py
	$(BIN)/python benchmarks/request_log.py
	$(BIN)/python benchmarks/fuzzing.py broken
	$(BIN)/python benchmarks/fuzzing.py reference
	$(BIN)/python benchmarks/environment.py
	$(BIN)/python benchmarks/fresh_clone.py
ifneq ($(MODELS),)
	$(BIN)/thinkcheck env create vllm==$(call newest,vllm) $(VLLM)
	$(BIN)/thinkcheck env create sglang==$(call newest,sglang) $(SGLANG)
	$(BIN)/thinkcheck env create vllm==0.35.0 $(CACHE)/vllm-0.35.0
	$(BIN)/python benchmarks/targets.py $(MODELS) $(VLLM) one-parser one-family
	$(BIN)/python benchmarks/targets.py $(MODELS) $(CACHE)/vllm-0.35.0 all-families
	$(BIN)/python benchmarks/engines.py $(MODELS) vllm $(VLLM)
	$(BIN)/python benchmarks/engines.py $(MODELS) sglang $(SGLANG)
	$(BIN)/python benchmarks/audit.py $(MODELS) $(VLLM)
	$(BIN)/python benchmarks/against_release.py $(MODELS) $(VLLM)
	PYTHONPATH=tests/support $(BIN)/python benchmarks/servers.py $(MODELS)
endif

bench-peers: $(READY) ## Measure beside canitoolcall and vLLM's own parsers
	$(BIN)/thinkcheck env create vllm==$(call newest,vllm) $(VLLM)
	$(BIN)/thinkcheck env create vllm==0.35.0 $(CACHE)/vllm-0.35.0
	$(PYTHON) -m venv $(CACHE)/peer
	$(CACHE)/peer/bin/pip install --quiet canitoolcall==0.1.1
	$(BIN)/python benchmarks/peers.py $(MODELS) $(CACHE)/vllm-0.35.0/bin/python \
		$(CACHE)/peer/bin/canitoolcall $(VLLM)/bin/python

mutation: $(READY) ## Mutate the checks and the reference parsers, and list what no test notices
	$(BIN)/pip install --quiet cosmic-ray
	$(BIN)/python benchmarks/mutation_checks.py
	$(BIN)/python benchmarks/mutation_parsers.py

# Exit status 1 means that faults were found, which is what the matrix is there to show.
matrix: matrix-part ## Measure each release, and write the whole matrix to out/site
	$(BIN)/thinkcheck report out/matrix/*/*.json --html out/site/index.html >/dev/null || test $$? = 1

matrix-docs: $(READY) ## Write the docs' tables anew; with RESULTS=FOLDER, their summary too
	$(BIN)/python tools/catalogue.py publish $(RESULTS)

matrix-parts: $(READY)
	@$(BIN)/python tools/matrix.py

# With no PART, each part that out/matrix does not hold yet.
matrix-part: $(READY)
	$(BIN)/python tools/matrix.py out/matrix $(PART) -- $(MODELS:%=--models %) $(ARGS)

newest-release: $(READY) ## Check that thinkcheck can drive the newest release of ENGINE=NAME
	$(BIN)/python tools/newest.py $(ENGINE) $(MODELS:%=--models %) $(ARGS)

# Two things save time here. Python's own pip fills the environment if it can (from pip 22.3), so
# no second pip is set up first. And `make run` byte-compiles only the modules that it imports.
define install
@echo "Installing $(2) into $(VENV)" >&2
@$(PYTHON) -m venv --without-pip $(VENV)
@pip="$(PYTHON) -m pip --python $(BIN)/python"; \
if ! $$pip --version >/dev/null 2>&1; then \
	$(PYTHON) -m venv $(VENV) || exit; pip="$(BIN)/python -m pip"; \
fi; \
$(3) $$pip install --quiet --editable '$(1)'
endef

$(RUNNABLE): pyproject.toml
	$(call install,.,thinkcheck,PIP_COMPILE=0)
	@touch $@

$(READY): pyproject.toml
	$(call install,.[dev],thinkcheck and the development tools)
	@touch $(RUNNABLE) $@
