# Short names for the CMake presets. Each target first installs what it lacks.
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/corpus/*))
FIND_LLAMA = python3 -m scripts.local_model.llama
EXTRACT_INVOICE = .venv/bin/python -m scripts.local_model build/holdform extract \
  --schema examples/invoice/schema.json --temperature 0 </dev/null

.PHONY: all gguf demo demo-live test test-install test-transformers wheel sanitize fuzz bench
.PHONY: npm playground sanitizer-builds bench-native bench-typescript
.PHONY: bench-model bench-documents lint format install clean
.NOTPARALLEL:

all:
	@scripts/setup build
	cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset release -j $(JOBS)

# The program with the `gguf/PATH` provider. Later builds keep it.
gguf:
	@scripts/setup build
	llama=$$($(FIND_LLAMA)) && HOLDFORM_LLAMA=$$llama $(MAKE) all

demo: all
	@printf '\n== One synthetic response\n'
	build/holdform check --schema examples/tickets/schema.json examples/tickets/response.txt
	@printf '\n== The journals of two small local models, with the right answers\n'
	build/holdform analyze examples/study/recorded*.jsonl --schema examples/study/schemas/person.json \
	  --expected examples/study/people.jsonl --html build/demo.html

demo-live: all
	@scripts/setup python
	@printf '\n== An invoice, and what a local model extracts from it\n'
	@cat examples/invoice/invoice.txt
	$(EXTRACT_INVOICE) --source examples/invoice/invoice.txt
	@printf '\n== An email about lunch, which must give no invoice\n'
	@cat examples/invoice/lunch.txt
	$(EXTRACT_INVOICE) --source examples/invoice/lunch.txt; test $$? = 1

npm:
	@scripts/setup npm
	JOBS=$(JOBS) python3 -m scripts.npm
	python3 -m scripts.npm.pack

# `make playground PORT=8000` chooses the port. By default it is any free one.
playground: npm
	node playground/build.js
	python3 -u -m http.server --bind 127.0.0.1 --directory build/playground $(or $(PORT),0)

test: npm
	@scripts/setup build test python ajv node-tests
	HOLDFORM_LLAMA=$$($(FIND_LLAMA)) cmake --preset test --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset test -j $(JOBS)
	ctest --preset test -j $(JOBS)
	python3 -m scripts.npm.node_tests
	.venv/bin/pytest

wheel:
	@scripts/setup build wheel
	scripts/wheel

test-install: wheel npm
	scripts/test-install

# Apart from `make test`, since PyTorch takes gigabytes.
test-transformers:
	@scripts/setup build test python
	cmake --preset test --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset test -j $(JOBS) --target _core
	python3 -m venv build/transformers
	build/transformers/bin/pip install --quiet --disable-pip-version-check -r tests/generate/requirements.txt
	build/transformers/bin/pytest tests/generate

sanitizer-builds:
	@scripts/setup build test
	set -e; for preset in asan tsan; do \
	  cmake --preset $$preset --log-level=WARNING; \
	  cmake --build --preset $$preset -j $(JOBS); \
	done

sanitize: sanitizer-builds
	ctest --preset asan -j $(JOBS)
	ctest --preset tsan -j $(JOBS)

fuzz:
	@scripts/setup build test fuzz
	cmake --preset fuzz --log-level=WARNING
	cmake --build --preset fuzz -j $(JOBS)
	echo $(FUZZ_TARGETS) | xargs -n 1 -P $(JOBS) scripts/fuzz $(FUZZ_SECONDS)

# `make bench PARTS=responses` runs one part.
bench: $(if $(filter-out typescript,$(or $(PARTS),all)),bench-native) \
  $(if $(filter typescript,$(or $(PARTS),typescript)),bench-typescript)

bench-typescript: npm
	@scripts/setup node-tests
	node bench/typescript/main.js

bench-native: all
	@scripts/setup test python bench
	cmake --preset test --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset test -j $(JOBS) --target native_worker evidence_worker changes_worker _core
	python3 -m venv build/bench/venv
	build/bench/venv/bin/pip install --quiet --disable-pip-version-check -r bench/requirements.txt \
	  $(if $(filter masks,$(or $(PARTS),masks)),-r bench/requirements-masks.txt)
	npm install --silent --no-save --prefix build/bench ajv@8.21.0
	PYTHONPATH=build/python build/bench/venv/bin/python -m bench $(filter-out typescript,$(PARTS))

bench-model: gguf
	@scripts/setup python
	.venv/bin/python -m bench.model $(PARTS)

bench-documents: gguf
	@scripts/setup python
	.venv/bin/python -m bench.documents

# The playground is checked against the package's declarations.
lint: npm
	@scripts/setup build test lint python
	HOLDFORM_LLAMA=$$($(FIND_LLAMA)) JOBS=$(JOBS) scripts/lint

format:
	@scripts/setup lint python
	scripts/lint --format

install: all
	cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build
