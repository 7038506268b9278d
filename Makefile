PYTHON ?= python3
BIN := .venv/bin

.PHONY: wheel run test test-windows lint bench pictures check-packages app demo runtime setup

wheel: runtime
	$(BIN)/python packaging/build_wheel.py

run: setup
	$(BIN)/linviz $(ARGS)

test: runtime
	$(BIN)/pytest $(ARGS)

# Needs wine, micromamba, binutils and a display.
test-windows: setup
	$(BIN)/python packaging/under_wine.py -m pytest --ignore tests/web $(ARGS)

lint: setup node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: setup
	$(BIN)/python -m tests.benchmarks $(ARGS)

pictures: setup
	$(BIN)/python packaging/pictures.py

check-packages: runtime
	PYTHON=$(BIN)/python sh packaging/check-packages.sh $(ARGS)

app: runtime
	$(BIN)/pip install --quiet --editable '.[app]'
	$(BIN)/python packaging/build_app.py

demo: runtime
	mkdir -p dist
	$(BIN)/linviz demo --out dist/index.html --overwrite

# What an exported page runs on. It goes into the user's cache.
runtime: setup
	@command -v npm >/dev/null || sh packaging/system-libraries.sh nodejs npm
	$(BIN)/python -m linviz.web.runtime

node_modules: package.json
	npm install --silent --no-audit --no-fund
	@touch $@

setup: .venv/installed
	@sh packaging/system-libraries.sh

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "linviz needs Python 3.11 or newer: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh packaging/system-libraries.sh python3-venv
	@echo "Installing linviz and its libraries into .venv; this takes about a minute, once."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@
