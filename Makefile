# uv is fetched into the checkout if the machine has none.
PYTHON ?= python3
UV := $(shell command -v uv 2>/dev/null || echo .tools/bin/uv)

.PHONY: demo test check benchmark peers constraints

demo: $(UV)
	$(UV) run --no-dev exhibit demo

test: $(UV)
	$(UV) run pytest -q -n auto

check: $(UV)
	$(UV) run ruff check
	$(UV) run ruff format --check
	$(UV) run mypy
	$(UV) run mypy --platform win32
	$(UV) run mypy --platform darwin
	$(UV) run lint-imports

benchmark: $(UV)
	$(UV) run python -m benchmarks $(DATA)

peers:
	PYTHON=$(PYTHON) benchmarks/peers/install

constraints: $(UV)
	$(UV) export --quiet --no-dev --no-hashes --no-emit-project --no-header --no-annotate --prune jax --prune jaxlib -o constraints.txt

.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools uv
