# FILES narrows `format`, `format-check` and `tidy` to some C files.
find_files = $(sort $(shell find render api server tests tools -name node_modules -prune -o \
	-name '$(1)' -print))
C_FILES = $(or $(FILES),$(call find_files,*.[ch]) $(call find_files,*.cc))
PYTHON_FILES = $(call find_files,*.py)

.PHONY: lint format format-check tidy lint-includes lint-shell lint-python lint-lua
lint: format-check lint-includes lint-shell lint-python lint-lua lint-playground tidy

format:
	@clang-format -i $(C_FILES)

format-check:
	@clang-format --dry-run --Werror $(C_FILES)

# Headers are checked where they are included. A file's output is shown only if it fails.
tidy: $(addprefix tidy/,$(filter %.c %.cc,$(C_FILES)))
tidy/%: always
	@report=$$(clang-tidy --quiet $* -- \
		$(if $(filter %.cc,$*),$(CXX_COMPILE_FLAGS),$(COMPILE_FLAGS)) 2>&1) || \
		{ printf '%s\n' "$$report"; exit 1; }

lint-includes:
	tools/check-includes.sh

lint-shell:
	shellcheck .ci/run packaging/*.sh examples/ci/*.sh $(call find_files,*.sh)

# conf.lua is a template, which is not Lua until it is filled in.
lint-lua:
	luacheck --quiet --std luajit+love --max-line-length 100 -- \
		$(filter-out %/conf.lua,$(shell find shaders tests -name '*.lua'))

# Several runs, because one cannot hold two modules called __main__.
MYPY = $(PYTHON) -m mypy --config-file tools/mypy.ini --cache-dir $(BUILD)/mypy
lint-python:
	$(PYTHON) -m flake8 --max-line-length 100 $(PYTHON_FILES)
	$(MYPY) $(filter-out %_test.py tests/conformance/% tests/score/% tests/stress/%,$(PYTHON_FILES))
	$(MYPY) $(filter tests/score/%,$(PYTHON_FILES))
	$(MYPY) $(filter tests/stress/%,$(PYTHON_FILES))
	$(MYPY) $(filter tests/conformance/%,$(PYTHON_FILES))
