PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint browser-test readers-test

run: .venv/.has-test
	$(BIN)/knownfor serve $(ARGS)

test: .venv/.has-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Drives a wheel that is installed outside the checkout, so it also tests the packaging.
browser-test: .venv/.has-dev
	$(BIN)/pytest -m browser

# Opens exports in GDAL and LibreOffice, whose ogr2ogr and soffice must be on the path.
readers-test: .venv/.has-test
	$(BIN)/pytest -m readers

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Knownfor needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
