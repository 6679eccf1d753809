PYTHON ?= python3
UV := $(or $(shell command -v uv),.uv/bin/uv)
BIN := .venv/bin
# Killing `migrate` needs PostgreSQL.
SERVERS := $(if $(shell command -v pg_ctl || ls /usr/lib/postgresql/*/bin/pg_ctl 2>/dev/null),--servers)

.PHONY: demo test trust notebooks lint studio install

demo: install
	$(BIN)/ledgerly demo

test: install
	$(BIN)/pytest -q -n 2

trust: install
	$(BIN)/pytest -q -n 2 --full $(SERVERS) tests/test_crashes.py tests/test_races.py tests/test_erasure.py \
		tests/test_killed_upkeep.py tests/test_memory_machine.py tests/test_poisoning.py tests/test_generated_histories.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: install
	$(BIN)/jupyter lab notebooks

studio: install
	LANGGRAPH_CLI_NO_ANALYTICS=1 LANGGRAPH_NO_VERSION_CHECK=true $(BIN)/langgraph dev

install: .venv/installed

.venv/installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --all-extras --compile-bytecode
	touch $@

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv
