PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
NEW_ENOUGH := 'import sys; sys.exit(sys.version_info < (3, 15) and "Santa needs Python 3.15 or newer: try make PYTHON=python3.15")'

.PHONY: run test install lint bench eval adapter hunch requirements

run: install
	$(BIN)/santa serve $(ARGS)

test: install
	$(BIN)/pytest $(ARGS)

install: $(READY)

$(READY): pyproject.toml requirements.txt
	@$(BIN)/python -c $(NEW_ENOUGH) 2>/dev/null || { $(PYTHON) -c $(NEW_ENOUGH) && $(PYTHON) -m venv --clear .venv; }
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraints requirements.txt --editable '.[local,dev]'
	touch $@

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cp requirements.txt .venv/requirements.txt
	$(COMPILE) .venv/requirements.txt
	@diff requirements.txt .venv/requirements.txt || { echo "Run: make requirements"; exit 1; }

bench: install
	$(BIN)/python -m bench $(ARGS)

eval: install
	$(BIN)/python -m evals $(ARGS)

# In an environment of its own, as PyTorch is large and nothing else needs it.
adapter: install
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv/training
	$(BIN)/uv pip install --quiet --python .venv/training/bin/python --editable '.[local,training]'
	.venv/training/bin/python -m training $(ARGS)

hunch: install
	$(BIN)/python -m training.hunch

# Keeps the pins that still fit. Add ARGS=--upgrade for newer ones.
COMPILE = $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.15 \
	--no-annotate --custom-compile-command "make requirements" --output-file

requirements:
	$(COMPILE) requirements.txt $(ARGS)
