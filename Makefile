PYTHON ?= python3
BIN := .venv/bin
# The R packages that the parity tests compare with.
ORACLES := rsample caTools caret e1071 yardstick pROC boot nnet MASS ISLR car broom parsnip tune dplyr knitr \
	randomForest tree mgcv lme4 gbm emmeans ROCR sandwich lmtest marginaleffects logistf pscl class rpart glmnet \
	recipes workflows dials

.PHONY: demo docs test test-lowest lint r

demo: .venv/installed
	$(BIN)/pystats install-r
	$(BIN)/pystats demo

test: lint r
	$(BIN)/pytest -n 2 --dist loadfile

test-lowest: .venv-lowest/installed
	.venv-lowest/bin/pytest -n 2 --dist loadfile tests

docs: .venv/installed
	PATH="$(CURDIR)/$(BIN):$$PATH" mkdocs build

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

# Each "name>=version" in pyproject.toml becomes the constraint name==version.
.venv-lowest/installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv-lowest
	grep -oE '"[a-z][^" ]*>=[0-9.]+"' $< | sed -E 's/"|\[.*\]//g; s/>=/==/' > .venv-lowest/floors.txt
	.venv-lowest/bin/python -m pip install --quiet --constraint .venv-lowest/floors.txt --editable ".[test]"
	touch $@
