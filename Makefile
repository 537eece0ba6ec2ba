PYTHON ?= python3
BIN := .venv/bin
export ASKWHY_HOME ?= $(CURDIR)/.cache/home
# uv would otherwise trust only the certificate authorities that it ships with, and not a company's own.
export UV_SYSTEM_CERTS ?= true

.PHONY: run test test-quick check bench train lock rasa-train rasa-test rasa-shell

run: .venv/installed
	$(BIN)/askwhy serve

# Many tests wait for a server, so two cores keep three processes busy.
test: check
	command -v chromium >/dev/null || $(BIN)/playwright install chromium
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadgroup

# The parser, grounding, the resolver and the handlers, without Rasa.
test-quick: .venv/developing
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 tests/dialogue tests/understanding

check: .venv/developing
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/developing
	$(BIN)/python -m benchmarks.peers

# Trains the parser on data/languages/*/examples. Run again, it goes on from its checkpoint.
train: .venv/installed .cache/training/installed
	.cache/training/bin/python -m training "$$($(BIN)/python -m bot.rasa_host encoder)" .cache/training/checkpoint.pt $(WITH)

.cache/training/installed: training/requirements.txt
	$(PYTHON) -m venv .cache/training
	.cache/training/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

# `rasa train`, `rasa test core` and `rasa shell nlu` on bot/rasa_project, in Rasa's pinned environment.
rasa-train rasa-test rasa-shell: rasa-%: .venv/installed
	$(BIN)/python -m bot.rasa_host $*

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--directory bot/rasa_host/runtime requirements.in --overrides overrides.txt --output-file requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraints requirements.lock --editable .
	touch $@

# With the test tools, and every library whose models are tested.
.venv/developing: .venv/installed
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirements requirements.lock
	touch $@
