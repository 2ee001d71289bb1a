# The committed files that the program writes, each as DOCUMENT:FILE.
GENERATED := reference:docs/reference.md schema:docs/scene.schema.json openapi:docs/openapi.json \
	project-schema:docs/project.schema.json man:docs/tarn.1 bash:docs/tarn.bash

each_generated = set -e; for pair in $(GENERATED); do file=$${pair\#*:}; \
	TARN_EFFECTS= $(BUILD)/tarn describe $${pair%:*} >$(BUILD)/generated.txt; $(1); done

.PHONY: generated generated-check
generated: $(BUILD)/tarn
	@$(call each_generated,cp $(BUILD)/generated.txt $$file)

generated-check: $(BUILD)/tarn
	@$(call each_generated,diff -u $$file $(BUILD)/generated.txt || \
		{ echo "$$file is stale. Run \`make generated\`." >&2; exit 1; })

GALLERY := $(patsubst shaders/styles/%.json,docs/images/%.png,$(wildcard shaders/styles/*.json))

.PHONY: gallery $(GALLERY)
gallery: $(GALLERY)
$(GALLERY): docs/images/%.png: examples/%.json $(BUILD)/tarn
	$(BUILD)/tarn render $< -o $@ --device cpu \
		--set output.frames=30 --set output.fps=15 --set output.compression=small
