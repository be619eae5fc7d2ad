PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs bench

run: .venv/installed
	$(BIN)/foreman run

# The tests start hundreds of processes, which take twice as long without cached bytecode.
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/python -m docs.tools.commands
	$(BIN)/python -m docs.tools.site
	$(BIN)/zensical build --clean --strict

bench: .venv/installed-dev
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@$(BIN)/python -m compileall -q foreman
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
