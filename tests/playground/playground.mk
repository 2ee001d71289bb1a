# The playground's tests and linters. They alone need Node.
SCRIPTS := server/playground tests/playground/*.[jt]s eslint.config.js

.PHONY: check-playground lint-playground format-playground

# Other builds of Node bring an npm of their own, which Debian's would conflict with.
node_modules/.package-lock.json: package-lock.json
	@command -v npm >/dev/null || tools/packages.sh install node
	npm ci --ignore-scripts --no-audit --no-fund

check-playground: $(BUILD)/tarn node_modules/.package-lock.json
	@[ -n "$$CHROMIUM" ] || tools/packages.sh install browser
	@TARN_PROGRAM=$(abspath $<) node --test --test-reporter=spec tests/playground/*_test.js

lint-playground: node_modules/.package-lock.json
	npx prettier --log-level warn --check $(SCRIPTS)
	npx eslint $(filter-out %.ts,$(wildcard $(SCRIPTS)))
	npx tsc

format-playground: node_modules/.package-lock.json
	npx prettier --log-level warn --write $(SCRIPTS)
