# docs/deployment.md describes the targets.
PREFIX ?= /usr/local
VERSION = $(shell sed -n 's/^.define VERSION "\(.*\)"/\1/p' server/version.h)
DEB ?= $(BUILD)/tarn_$(VERSION)_$(shell dpkg --print-architecture).deb

# Each as SOURCE:PLACE. The docs keep their layout, so that the links among them hold.
DOCUMENTS = README.md $(filter-out docs/tarn.%,$(shell find docs examples -type f))
INSTALLED = docs/tarn.1:share/man/man1/tarn.1 \
	docs/tarn.bash:share/bash-completion/completions/tarn \
	$(foreach file,$(wildcard editors/tiled/*.mjs),$(file):share/tarn/tiled/$(notdir $(file))) \
	$(foreach file,$(DOCUMENTS),$(file):share/doc/tarn/$(file))

.PHONY: install uninstall deb image-test
install uninstall: export ROOT = $(DESTDIR)$(PREFIX)

install: $(BUILD)/tarn
	install -Dm755 $< "$$ROOT/bin/tarn"
	@set -e; for pair in $(INSTALLED); do install -Dm644 $${pair%:*} "$$ROOT/$${pair#*:}"; done

uninstall:
	rm -f "$$ROOT/bin/tarn"
	@set -e; for pair in $(INSTALLED); do rm -f "$$ROOT/$${pair#*:}"; done
	@set -e; for folder in "$$ROOT/share/doc/tarn" "$$ROOT/share/tarn"; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done

deb:
	@tools/packages.sh install build deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	@packaging/deb.sh $(BUILD)/deb $(VERSION) $(DEB)

image-test:
	@tools/packages.sh install image
	@tests/deploy/image.sh '$(CFLAGS)' $(BASE)
