# Short names for the CMake presets. Each target first installs what it lacks.
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all demo test lint format install clean
.NOTPARALLEL:

all:
	@scripts/setup build
	cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset release -j $(JOBS)

demo: all
	@printf '\n== One synthetic response\n'
	build/holdform check --schema examples/tickets/schema.json examples/tickets/response.txt
	@printf '\n== A synthetic log\n'
	build/holdform analyze examples/tickets/synthetic.jsonl --schema examples/tickets/schema.json

test:
	@scripts/setup build test python
	cmake --preset test --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset test -j $(JOBS)
	ctest --preset test -j $(JOBS)
	.venv/bin/pytest

lint:
	@scripts/setup build test lint python
	JOBS=$(JOBS) scripts/lint

format:
	@scripts/setup lint python
	scripts/lint --format

install: all
	cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build
