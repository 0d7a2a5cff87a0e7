PYTHON ?= python3
BIN := .venv/bin
# The R packages that the parity tests compare with.
ORACLES := rsample caTools caret e1071 yardstick pROC boot nnet MASS ISLR car broom parsnip tune dplyr knitr

.PHONY: demo test lint r

demo: .venv/installed
	$(BIN)/pystats install-r
	$(BIN)/pystats demo

test: lint r
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

r: .venv/installed
	$(BIN)/pystats install-r $(addprefix --with ,$(ORACLES))

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
