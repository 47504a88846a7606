PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CACHE ?= .cache
# Real tokenizers, one folder for each family. `make models` fetches them.
MODELS ?= $(or $(THINKCHECK_MODELS),$(wildcard $(CACHE)/models))
NEWEST := vllm-0.35.0 sglang-1.0.1
ENGINES := vllm-0.19.0 vllm-0.24.0 vllm-0.29.0 vllm-rust-0.35.0 $(NEWEST)
PARTS := $(ENGINES:%=%.json) servers
READY := $(VENV)/.installed
PYTEST := THINKCHECK_MODELS="$(MODELS)" $(BIN)/pytest

.PHONY: help run models test test-engines lint format report schemas bench bench-peers mutation
.PHONY: matrix matrix-docs matrix-parts
.DELETE_ON_ERROR:

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "%-14s%s\n", $$1, $$2}'

run: $(READY) ## Check every registered parser, on the embedded tokenizers
	$(BIN)/thinkcheck run --tokenizers embedded $(ARGS)

models: $(READY) ## Fetch the real tokenizers from the Hugging Face hub, for the tests
	$(BIN)/python tests/fetch_models.py $(CACHE)/models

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

report: $(READY) ## Write the conformance report to out/
	$(BIN)/thinkcheck run --tokenizers embedded --json out/results.json --junit out/junit.xml \
		--markdown out/report.md --html out/report.html

schemas: $(READY) ## Write the JSON Schemas in docs/schemas from the models
	$(BIN)/python -m thinkcheck.cli.schemas docs/schemas

bench: $(READY) ## Measure speed and memory against the targets
	$(BIN)/python benchmarks/speed.py $(MODELS)
	$(BIN)/python benchmarks/report.py
	$(BIN)/python benchmarks/command.py
	$(BIN)/python benchmarks/fuzzing.py broken
	$(BIN)/python benchmarks/fuzzing.py reference
ifneq ($(MODELS),)
	for name in $(NEWEST); do \
		$(BIN)/thinkcheck env create $${name%-*}==$${name#*-} $(CACHE)/$$name >/dev/null && \
		$(BIN)/python benchmarks/engines.py $(MODELS) $${name%-*} $(CACHE)/$$name || exit; \
	done
	$(BIN)/python benchmarks/audit.py $(MODELS) $(CACHE)/vllm-0.35.0
	PYTHONPATH=tests $(BIN)/python benchmarks/servers.py $(MODELS)
endif

bench-peers: $(READY) ## Measure beside canitoolcall and vLLM's own parsers
	$(BIN)/thinkcheck env create vllm==0.35.0 $(CACHE)/vllm-0.35.0
	$(PYTHON) -m venv $(CACHE)/peer
	$(CACHE)/peer/bin/pip install --quiet canitoolcall==0.1.1
	$(BIN)/python benchmarks/peers.py $(MODELS) $(CACHE)/vllm-0.35.0/bin/python \
		$(CACHE)/peer/bin/canitoolcall

mutation: $(READY) ## Mutate the checks and the reference parsers, and list what no test notices
	$(BIN)/pip install --quiet cosmic-ray
	$(BIN)/python benchmarks/mutation_checks.py
	$(BIN)/python benchmarks/mutation_parsers.py

# Exit status 1 means that faults were found, which is what the matrix is there to show.
matrix: $(PARTS:%=out/matrix/%) | $(READY) ## Measure each release, and write the whole matrix to out/site
	$(BIN)/thinkcheck report $(filter %.json,$^) out/matrix/servers/*.json \
		--html out/site/index.html >/dev/null || test $$? = 1

matrix-docs: $(READY) ## Write the docs' tables anew; with RESULTS=FOLDER, their summary too
	$(BIN)/python -m thinkcheck.cli.catalogue publish $(RESULTS)

matrix-parts:
	@echo $(PARTS)

# The Rust front end comes with vLLM's own package.
out/matrix/%.json: release = $(lastword $(subst -, ,$*))
out/matrix/%.json: package = $(firstword $(subst -, ,$*))
out/matrix/%.json: | $(READY)
	$(BIN)/thinkcheck env create $(package)==$(release) $(CACHE)/$(package)-$(release)
	$(BIN)/thinkcheck run --engine $(*:%-$(release)=%) --python $(CACHE)/$(package)-$(release) \
		$(if $(filter $*,$(NEWEST)),--api all) $(MODELS:%=--models %) $(ARGS) \
		--json $@ >/dev/null || test $$? = 1

out/matrix/servers: | $(READY)
	PYTHONPATH=tests $(BIN)/python -m probe.server_matrix $@ $(MODELS:%=--models %)

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
