PYTHON ?= python3
BIN := .venv/bin
# Corpora and checkpoints are large, and stay out of git.
WORK ?= build/wren
DOCUMENTS ?= 6000
STEPS ?= 8000
PROCESSES ?= 2
# COCO files of real pages, each as FILE=SHARE. Generated pages make up the rest.
SOURCES ?=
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
	wren-corrected wren-pages wren-train wren-export wren-score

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
	$(MAKE) wren-pages wren-train wren-export -j1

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

wren-pages: .venv/.train
	$(BIN)/python -m models.pagegen.corpus $(WORK)/corpus --first 30000 --count $(DOCUMENTS) --processes $(PROCESSES)

# The allocator's settings stop it from returning each step's buffers to the system.
wren-train: .venv/.train
	MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000 OPENBLAS_NUM_THREADS=1 \
	$(BIN)/python -m models.wren.train $(WORK)/corpus $(WORK)/wren.pt --steps $(STEPS) \
		$(addprefix --source ,$(SOURCES)) $(ARGS)

wren-export: .venv/.train
	$(BIN)/python -m models.wren.export $(WORK)/wren.pt $(WORK)/corpus \
		$(foreach source,$(SOURCES),$(firstword $(subst =, ,$(source)))) $(EXPORT_ARGS)

wren-score: .venv/.train .venv/.test
	$(BIN)/python -m models.pagegen.held_out $(WORK)/held-out --count 1000
	$(BIN)/layout eval $(WORK)/held-out/truth.json --model wren --resize bilinear
