# The system's Python 3.11 if it can make a venv: distributions optimise theirs, and it runs the tests a fifth faster.
PYTHON ?= $(shell /usr/bin/python3.11 -c 'import ensurepip, sys; print(sys.executable)' 2>/dev/null || echo python3)
BIN := $(CURDIR)/.venv/bin
# Without bytecode compiled at install time, Ansible starts three times slower and Ironic takes a minute.
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --constraint requirements/constraints.txt
export PATH := $(BIN):$(PATH)

.PHONY: setup demo quick test soak packaging netbox netbox-setup image molecule bench lint generate constraints

setup: .venv/installed

.venv/installed: pyproject.toml $(wildcard requirements/*.txt)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(INSTALL) --python .venv --editable . --requirement requirements/dev.txt
	$(INSTALL) --python .venv --no-deps --requirement requirements/pyavd.txt
	$(BIN)/python -m venv --without-pip .venv/ironic
	$(INSTALL) --python .venv/ironic --editable '.[ironic]' --requirement requirements/ironic.txt
	$(INSTALL) --python .venv/ironic --no-deps --target .venv/networking-baremetal --requirement requirements/networking-baremetal.txt
	touch $@

demo: setup
	$(BIN)/python -m tests.lab demo

# What needs neither Ironic nor ansible-playbook, less the slow sweeps, and with each case on one model.
quick: setup
	$(BIN)/pytest -m "not slow" --one-model tests/unit tests/contract tests/lab tests/release

# Three workers for every two cores, since many tests wait for Ironic or for a timeout.
test: setup
	$(BIN)/pytest --numprocesses $$(($$(getconf _NPROCESSORS_ONLN) * 3 / 2)) --dist loadgroup

# Judges the promise on fresh seeds, until the first finding or for MINUTES.
MINUTES ?= 20
soak: setup
	$(BIN)/python -m tests.promise.soak --minutes $(MINUTES)

# Installs the collection in each way, on the oldest and the newest ansible-core. It needs a Python package index.
packaging: setup
	$(BIN)/pytest tests/packaging

# Installs NetBox and migrates its database, which takes minutes. Both are cached for all checkouts.
netbox-setup: setup
	$(BIN)/python -m tests.lab.netbox.install

# The tests against the real NetBox. It needs Python 3.12, PostgreSQL and Redis.
netbox: netbox-setup
	$(BIN)/pytest tests/netbox

# PARTS picks some of: change no_change driver untuned harder render growth
bench: setup
	$(INSTALL) --python .venv/ironic --requirement requirements/bench/generic-switch.txt
	$(BIN)/python -W ignore -m tests.bench $(PARTS)

# The containers' image, which `make molecule` also builds if it is missing. It is cached for all checkouts.
image: setup
	$(BIN)/python -m tests.lab.containers image

# As root, after .ci/packages. SCENARIOS picks some; INVENTORY runs the conformance checks on your own switches instead.
molecule: setup
	$(BIN)/python -m tests.lab.containers $(if $(INVENTORY),own-switches "$(INVENTORY)",test $(SCENARIOS))

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/ansible-lint --offline

# docs/reference and the options of the roles' argument specs, from the product's tables.
generate: setup
	$(BIN)/python -m tests.generate

constraints:
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --python-version 3.11 \
		--all-extras pyproject.toml requirements/dev.txt requirements/ironic.txt --output-file requirements/constraints.txt
