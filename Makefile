PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pictures check-packages app setup

run: setup
	$(BIN)/linviz $(ARGS)

test: setup
	$(BIN)/pytest $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m tests.benchmarks $(ARGS)

pictures: setup
	$(BIN)/python packaging/pictures.py

check-packages: setup
	PYTHON=$(BIN)/python sh packaging/check-packages.sh $(ARGS)

app: setup
	$(BIN)/pip install --quiet --editable '.[app]'
	$(BIN)/python packaging/build_app.py

setup: .venv/installed
	@sh packaging/system-libraries.sh

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "linviz needs Python 3.11 or newer: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh packaging/system-libraries.sh python3-venv
	@echo "Installing linviz and its libraries into .venv; this takes about a minute, once."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@
