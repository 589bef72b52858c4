PYTHON ?= python3
CORES ?= all
# More arguments for Snakemake, as in: make ARGS="--config mirror=path/to/folder"
ARGS ?=

BIN := .venv/bin
# Plain `snakemake`, except that it also works in a folder with a space in its path.
SNAKEMAKE := $(BIN)/deeper-insights run
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadscope
INSTALLED := .venv/.installed

.PHONY: all install report test test-workflow test-browser test-slow test-cluster lint docs

all: $(INSTALLED)
	$(SNAKEMAKE) --cores $(CORES) $(ARGS)

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

report: $(INSTALLED)
	$(SNAKEMAKE) report_page --forcerun report_page --cores $(CORES) $(ARGS)
	$(SNAKEMAKE) report_page --report report.html $(ARGS)

# The quick tests, for after every edit. The others have the targets below.
test: $(INSTALLED)
	$(PYTEST) -m "not (workflow or browser or slow)"

test-workflow test-browser test-slow: test-%: $(INSTALLED)
	$(PYTEST) -m $*

test-cluster: $(INSTALLED)
	tests/cluster/run $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow/Snakefile workflow/rules
	$(SNAKEMAKE) --lint --directory .test
	$(BIN)/lint-imports
	$(BIN)/mypy workflow/lib workflow/scripts

docs/rulegraph.png: workflow/Snakefile workflow/rules/*.smk | $(INSTALLED)
	$(SNAKEMAKE) --rulegraph | dot -Tpng -Grankdir=LR -Gdpi=70 > $@

# Runs everything, and copies the pages of results into the manual.
docs: $(INSTALLED) docs/rulegraph.png
	$(SNAKEMAKE) all studies audit speed survey survey_real tasks auto_audit --cores $(CORES) $(ARGS)
	mkdir -p docs/results/figures
	cp results/*.md docs/results
	$(BIN)/python docs/copy_figures.py results/figures docs/results/figures
