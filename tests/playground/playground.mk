# The tests and linters of the playground, the web export and the extension for Tiled.
# They alone need Node.
WEB := shaders/targets/web
SCRIPTS := server/playground $(WEB)/export/demo $(WEB)/export/water tests/playground/*.[jt]s \
	editors/tiled tests/conformance/tiled tests/conformance/web tests/bench/timers/*.js eslint.config.js

# Chromium runs every test. Firefox runs those that depend most on the browser.
FIREFOX_TESTS := export touch video walk
NODE_TEST = env TARN_PROGRAM=$(abspath $<) node --test --test-reporter=spec

.PHONY: check-playground check-firefox lint-playground format-playground

# Other builds of Node bring an npm of their own, which Debian's would conflict with.
node_modules/.package-lock.json: package-lock.json
	@command -v npm >/dev/null || tools/packages.sh install node
	npm ci --ignore-scripts --no-audit --no-fund

check-playground: $(BUILD)/tarn node_modules/.package-lock.json
	@[ -n "$$CHROMIUM" ] || tools/packages.sh install browser
	@$(NODE_TEST) tests/playground/*_test.js

# Even headless, Firefox has no WebGL without a display.
check-firefox: $(BUILD)/tarn node_modules/.package-lock.json
	@[ -n "$$FIREFOX" ] || tools/packages.sh install firefox
	@TEST_BROWSER=firefox xvfb-run -a $(NODE_TEST) $(FIREFOX_TESTS:%=tests/playground/%_test.js)

# The web export's types, as its JSDoc gives them.
$(BUILD)/water.d.ts: node_modules/.package-lock.json always
	npx tsc -p $(WEB) --outDir $(BUILD)/types
	npx prettier --stdin-filepath water.d.ts <$(BUILD)/types/water.d.ts >$@

lint-playground: $(BUILD)/water.d.ts
	@diff -u $(WEB)/export/water/water.d.ts $< || \
		{ echo 'water.d.ts is stale. Run `make format-playground`.' >&2; exit 1; }
	npx prettier --log-level warn --check $(SCRIPTS)
	npx eslint $(filter-out %.ts,$(wildcard $(SCRIPTS)))
	npx tsc
	npx tsc -p editors/tiled

format-playground: $(BUILD)/water.d.ts
	cp $< $(WEB)/export/water
	npx prettier --log-level warn --write $(SCRIPTS)
