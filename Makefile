PYTHON ?= python3
BIN := .venv/bin
# Corpora and checkpoints are large, and stay out of git.
WORK ?= build/wren
DOCUMENTS ?= 1500
PROCESSES ?= 2
# The real pages of docs/wren.md, each a folder: DOCLAYNET, DOCLAYNET_TEST, REPORTS and TAGGED.
# Their COCO files, each as FILE=SHARE. Generated pages make up the rest.
SOURCES ?= $(WORK)/dev.json=0.5 $(REPORTS)/truth.json=0.1 $(WORK)/corrected-designed.json=0.05 \
	$(WORK)/tagged.json=0.04
# The commit whose weights have seen none of DOCLAYNET, so that pages can be set aside from it.
BASE := 64e1c30
FURTHER := --rate 3e-4 --keep-norms
STEPS ?= 1450
CHECKPOINT ?= wren
# The allocator's settings stop it from returning each step's buffers to the system.
TRAIN := MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000 OPENBLAS_NUM_THREADS=1 \
	$(BIN)/python -m models.wren.train $(WORK)/corpus
export_of = $(BIN)/python -m models.wren.export $(WORK)/$(1).pt $(WORK)/corpus $(wildcard $(WORK)/studied.json)
MATERIAL := gcompris-qt-data opencv-doc mate-backgrounds palapeli-data kicad-doc-en debian-handbook \
	tuxpaint-stamps-default openclipart-svg kgeography-data python-sklearn-doc python3.11-doc \
	installation-guide-amd64
MANUALS := debian-handbook gimp-help-en installation-guide-amd64 postgresql-doc-15 python3.11-doc
export WREN_MATERIAL := $(WORK)/material
FONTS := liberation2 dejavu-core crosextra-carlito crosextra-caladea lato open-sans roboto-unhinted \
	ebgaramond texgyre texgyre-math stix lmodern inter cabin sil-charis paratype firacode inconsolata \
	league-spartan quicksand comfortaa vollkorn roboto-slab karla cantarell clear-sans ipaexfont \
	wqy-microhei hosny-amiri sil-scheherazade font-awesome dancingscript adf-baskervald adf-gillius \
	oldstandard sil-gentiumplus jetbrains-mono manrope nanum tlwg-garuda-otf arphic-gbsn00lp

.PHONY: run test lint test-training bench examples wren wren-fonts wren-material wren-tagged wren-printed \
	wren-corrected wren-doclaynet wren-pages wren-folds wren-train wren-export wren-scratch \
	wren-score judge tables

run: .venv/.run
	$(BIN)/layout detect examples/report.pdf --model wren --resize bilinear --format table

# The tests start hundreds of processes, and where Python may not write bytecode each would compile it.
test: .venv/.test
	$(BIN)/python -m compileall -q layoutcli
	$(BIN)/pytest -n 2 --dist worksteal --ignore tests/training

lint: .venv/.test .venv/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-training: .venv/.test .venv/.train
	$(BIN)/pytest tests/training

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.test .venv/.train: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@

# The peers, some under the AGPL, get an environment of their own. PAGES is a folder of PDFs.
PAGES ?= examples
bench: .venv-bench/.ready
	.venv-bench/bin/python -m compileall -q layoutcli
	.venv-bench/bin/python -m benchmarks.side_by_side $(PAGES) --work build/bench $(ARGS)

.venv-bench/.ready: pyproject.toml benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --editable '.[optimize]' --requirement benchmarks/requirements.txt
	touch $@

examples: .venv/.train
	$(BIN)/python -m models.examples
	$(BIN)/layout detect examples/report.pdf --model wren --resize bilinear --text --output examples/report.json
	$(BIN)/layout draw --from examples/report.json --pages 1 --out-dir build/overlay
	cp build/overlay/report.pdf-p0001.png docs/overlay.png

wren:
	$(MAKE) wren-material wren-tagged wren-corrected wren-doclaynet wren-pages wren-folds wren-train \
		wren-export judge -j1

wren-fonts:
	apt-get install --no-install-recommends $(addprefix fonts-,$(FONTS))

# Debian packages are unpacked, not installed.
unpack = mkdir -p $(WORK)/packages && cd $(WORK)/packages && apt-get download $(1) \
	&& for deb in *.deb; do dpkg -x $$deb $${deb%%_*} && rm $$deb; done

wren-material: .venv/.train
	$(call unpack,$(sort $(MATERIAL) $(MANUALS)))
	$(BIN)/python -m models.pagegen.gather $(WORK)/packages $(WREN_MATERIAL)

# TAGGED is a folder of tagged PDFs.
wren-tagged: .venv/.train
	$(BIN)/python -m models.tagged.convert $(TAGGED) $(WORK)/tagged.json

# After wren-material, with Chromium installed.
wren-printed: .venv/.train
	$(BIN)/python -m models.tagged.printing $(WORK)/printed $(addprefix $(WORK)/packages/,$(MANUALS))
	$(BIN)/python -m models.tagged.convert $(WORK)/printed $(WORK)/printed.json

wren-corrected: .venv/.train
	$(call unpack,$(shell $(BIN)/python -m models.corrected.gather))
	$(BIN)/python -m models.corrected.gather $(WORK) $(addprefix --tagged ,$(TAGGED))

wren-doclaynet: .venv/.train
	$(BIN)/python -m benchmarks.set_aside $(DOCLAYNET) $(DOCLAYNET_TEST) $(WORK)/sets
	$(BIN)/python -m models.doclaynet $(DOCLAYNET_TEST)/truth.json $(WORK)/studied.json
	for part in fold-1 fold-2 dev aside; do \
		$(BIN)/python -m models.doclaynet $(WORK)/sets/$$part/truth.json $(WORK)/$$part.json || exit; done

wren-pages: .venv/.train
	$(BIN)/python -m models.pagegen.corpus $(WORK)/corpus --first 30000 --count $(DOCUMENTS) --processes $(PROCESSES)

# Two short runs, each blind to the other's pages, for the judge to learn from; and their mean.
wren-folds: .venv/.train
	git show $(BASE):layoutcli/models/weights/wren-float.onnx >$(WORK)/base.onnx
	for n in 1 2; do \
		$(TRAIN) $(WORK)/fold-$$n.pt --start-from $(WORK)/base.onnx $(FURTHER) --steps 400 --seed $$n \
			--source $(WORK)/fold-$$n.json=0.45 --source $(WORK)/studied.json=0.11 \
			--source $(REPORTS)/truth.json=0.1 \
		&& $(call export_of,fold-$$n) --last --into $(WORK)/export/fold-$$n || exit; done
	$(call export_of,fold-1) --mean-with $(WORK)/fold-2.pt --last --into $(WORK)/export/mean

wren-train: .venv/.train
	$(TRAIN) $(WORK)/wren.pt --start-from $(WORK)/export/mean/weights/wren-float.onnx $(FURTHER) \
		--steps $(STEPS) --seed 3 $(addprefix --source ,$(SOURCES)) $(ARGS)

# The networks that find a table's grid, after wren-material.
tables: .venv/.train
	$(BIN)/python -m models.tables.train $(TAGGED)
	$(BIN)/python -m models.tables.score $(TAGGED)

wren-export: .venv/.train
	$(call export_of,$(CHECKPOINT)) $(EXPORT_ARGS)

# Each set of pages goes through a wren that has not learnt it.
wren_card = $(WORK)/export/$(1)/cards/wren.toml
judge: .venv/.train
	mkdir -p $(WORK)/export/base
	git archive $(BASE):layoutcli/models cards weights | tar -x -C $(WORK)/export/base
	$(BIN)/python -m models.judge.train --cache $(WORK)/judge \
		--pages doclaynet $(WORK)/fold-1.json $(call wren_card,fold-2) \
		--pages doclaynet $(WORK)/fold-2.json $(call wren_card,fold-1) \
		--pages corrected $(WORK)/corrected.json $(call wren_card,mean) \
		--pages generated $(WORK)/corpus $(call wren_card,base)

# From nothing, on a GPU with 16 cores and 80 GB: pages are generated while it learns. It ends by the
# clock, with its rate run down.
wren-scratch: wren-pages
	$(BIN)/python -m models.pagegen.corpus $(WORK)/corpus --first 40000 --count 45000 --processes 5 & \
	$(TRAIN) $(WORK)/scratch.pt --device cuda --batch 64 --workers 10 --pool 44000 --minutes 24 \
		--steps 1000000 --source $(WORK)/dev.json=0.2 --source $(REPORTS)/truth.json=0.05 \
		--source $(WORK)/tagged.json=0.1 --source $(WORK)/corrected-designed.json=0.02 $(ARGS); \
	status=$$?; kill $$!; exit $$status

wren-score: .venv/.train .venv/.test
	$(BIN)/python -m models.pagegen.held_out $(WORK)/held-out --count 500
	$(BIN)/layout eval $(WORK)/held-out/truth.json --model wren --resize bilinear
