PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo quick test lint docs results benchmarks

demo: .venv/.demo
	$(BIN)/python scripts/get_data.py wordnet
	$(BIN)/graphsim compare car bus
	$(BIN)/graphsim compare car bus -m wup --explain

# The unit tests, which need no server, no WordNet and no download.
quick: .venv/.test
	GRAPHSIM_OFFLINE=1 $(BIN)/pytest --numprocesses 2 tests/unit

test: .venv/.test
	$(BIN)/python scripts/get_data.py wordnet wordnet_ic wordnet31 wordnet2021 omw-1.4 brown en_core_web_sm docker-compose
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest

# mypy and import-linter cannot follow loader/ and queries/ into the package in place,
# so they read a copy laid out as the wheel is.
lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	copy=$$(mktemp -d) && trap 'rm -rf "$$copy"' EXIT && cp -r graphsim "$$copy" && cp -r loader queries "$$copy/graphsim" \
		&& $(BIN)/mypy "$$copy/graphsim" \
		&& cp pyproject.toml "$$copy" && cd "$$copy" && "$(CURDIR)/$(BIN)/lint-imports"

docs: .venv/.test
	$(BIN)/python scripts/write_queries.py
	$(BIN)/python scripts/write_reference.py

results: .venv/.test
	$(BIN)/python -m benchmarks.results ../shared

benchmarks: .venv/.test
	$(BIN)/python -m benchmarks.speed ../shared

$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip

.venv/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[server]'
	touch $@

.venv/.test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
