ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
PIP := $(BIN)/pip.exe
else
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip
endif

.PHONY: run test lint browser-test readers-test live-test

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

# Collects from Bluesky's own server software on loopback. It needs Node 22, Postgres, Redis, chromium and a compiler.
LIVE_SERVER ?= .live-server
live-test: .venv/.has-dev $(LIVE_SERVER)/.installed
	LIVE_SERVER=$(abspath $(LIVE_SERVER)) $(BIN)/pytest -m live

$(LIVE_SERVER)/.installed:
	sh tests/live/install.sh $(LIVE_SERVER)

# These recipes need no Unix shell, which Windows may lack.
$(PIP):
	@$(PYTHON) -c "import sys; sys.exit(0 if sys.version_info >= (3, 11) else 'Knownfor needs Python 3.11 or later: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv

.venv/.has-%: pyproject.toml | $(PIP)
	$(PIP) install --quiet --editable ".[$*]"
	$(BIN)/python -c "import pathlib; pathlib.Path('$@').touch()"
