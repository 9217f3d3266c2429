PYTHON ?= python3
VENV := .venv
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)
OLDEST := $(VENV)/oldest
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: play test test-oldest lint check clean

play: $(VENV)/.game
	@$(BIN)/brg play $(ARGS)

test: $(VENV)/.test
	$(BIN)/pytest -n 4 --dist worksteal $(ARGS)

# The same tests, on the lowest version of each library that pyproject.toml allows.
test-oldest: $(OLDEST)/versions.txt
	$(OLDEST)/$(SCRIPTS)/pytest -n 4 --dist worksteal $(ARGS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

clean:
	rm -rf $(VENV)

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Battle Range needs Python 3.11 or newer; name one with make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.game: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing Battle Range into $(VENV); this happens once."
	@$(INSTALL) .
	@touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) '.[$*]'
	@touch $@ $(VENV)/.game

$(OLDEST)/versions.txt: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt uv
	$(BIN)/uv venv --quiet --clear --python $(VENV) $(OLDEST)
	$(BIN)/uv pip compile --quiet --python $(OLDEST) --resolution lowest-direct \
		--extra evolve --extra cluster pyproject.toml --output-file $@.new
	$(BIN)/uv pip install --quiet --python $(OLDEST) -c $@.new -e '.[test]'
	@mv $@.new $@
