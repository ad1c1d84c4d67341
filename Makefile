# Needs Go, Python 3, make and gcc. All else is installed in .venv and Go's caches.

BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
export JUPYTER_DATA_DIR := $(CURDIR)/.venv/share/jupyter
export CGO_CPPFLAGS ?= -Wno-deprecated-declarations
export PIP_DISABLE_PIP_VERSION_CHECK := 1

# A notebook runs in a folder of its own, so a relative path must be resolved here.
INPUTS := SMPS_FILE BARREL_FILE
absolute = $(if $(filter ~/%,$(firstword $1)),$(subst ^~/,$(HOME)/,^$1),$(if $(filter /%,$(firstword $1)),,$(CURDIR)/)$1)
define resolve
override $1 := $$(call absolute,$$(value $1))
export $1
endef
$(foreach input,$(INPUTS),$(if $(value $(input)),$(eval $(call resolve,$(input)))))

NAME = $(or $(NB),chamber)
NOTEBOOKS = $(if $(NB),"notebooks/$(NB).ipynb",notebooks/*.ipynb)
KERNEL := .venv/share/jupyter/kernels/motes/kernel.json
VERSION ?= $(shell git describe --tags --always)
RELEASE = motes-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)

.NOTPARALLEL:
.PHONY: run lab setup doctor test lint unit race slurm generate generated check update \
	moved validate bench bench-cells cross dist test-install test-browser

## Notebooks

run: $(KERNEL) .venv/jupyter.done
	go run ./cmd/motes-nb run "notebooks/$(NAME).ipynb"
	$(BIN)/python -m nbconvert --log-level=ERROR --to html "out/$(NAME)/$(NAME).ipynb"
	@echo "Open out/$(NAME)/$(NAME).html"

lab: setup
	$(BIN)/python -m jupyterlab --notebook-dir=notebooks $(if $(filter 0,$(shell id -u)),--allow-root) $(LABFLAGS)

setup: .venv/jupyter.done
	go run ./cmd/gonb-setup

doctor:
	go run ./cmd/gonb-setup -check

check update: $(KERNEL)
	env $(addprefix -u ,$(INPUTS) MOTES_CHECKPOINTS) go run ./cmd/motes-nb $@ -j 2 -timeout 20m $(NOTEBOOKS)

# The kernel records where it is, so a checkout that has moved installs it again.
$(KERNEL): $(wildcard cmd/gonb-setup/*) $(shell grep -qsF "$(CURDIR)/.venv/" $(KERNEL) || echo moved)
	go run ./cmd/gonb-setup

.venv/jupyter.done: requirements.txt
	python3 -m venv .venv
	$(BIN)/python -m pip install -q -r $<
	@touch $@

.venv/dev.done: requirements-dev.txt .venv/jupyter.done
	$(BIN)/python -m pip install -q -r $<
	@touch $@

## Tests

test: lint generated unit race slurm check

PYTHON_FILES = $(shell find . -name '*.py' -not -path './.*' -not -path './out/*' -not -path './dist/*')
PKG ?= ./...

lint: .venv/dev.done
	go vet $(PKG)
	go tool -modfile=.ci/lint.mod golangci-lint run $(PKG)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(if $(PYTHON_FILES),$(BIN)/mypy $(PYTHON_FILES))

unit: .venv/dev.done $(KERNEL)
	go test -vet=off -count=1 -skip OnSlurm $(PKG)

# Verbose, so that it says why if it is skipped.
slurm:
	go test -vet=off -count=1 -v -run OnSlurm ./toolkit/cluster

race:
	go test -vet=off -race -short ./kernels/team/... ./internal/device/... ./internal/kerneltest/...
	go test -vet=off -race -short ./toolkit ./toolkit/own ./toolkit/reactor -run 'Teams|Lifecycle|Updates|BadRates|Small'

validate: .venv/dev.done $(KERNEL)
	MOTES_VALIDATE=1 go test -count=1 -timeout 6h $(PKG)

generate: .venv/dev.done
	go generate ./...

generated: .venv/dev.done
ifeq ($(shell uname -sm),Linux x86_64)
	go run ./internal/cmd/gencuda -check
else
	@echo "Not checking the PTX: the pinned NVRTC is for Linux on x86-64."
endif

bench:
	go run ./cmd/motes bench

bench-cells: $(KERNEL)
	go test -run '^$$' -bench Cell -benchtime 10x ./tests/notebooks

## Other machines, and releases

cross:
	CGO_ENABLED=0 go build ./...
	GOOS=linux GOARCH=arm64 go build ./...
	GOOS=darwin GOARCH=arm64 go build ./...
	GOOS=darwin GOARCH=amd64 go build ./...

# The committed source, with the commands built from it for GOOS and GOARCH.
dist:
	rm -rf "dist/$(RELEASE)" && mkdir -p "dist/$(RELEASE)"
	git archive HEAD | tar -x -C "dist/$(RELEASE)"
	CGO_ENABLED=0 go build -C "dist/$(RELEASE)" -trimpath -buildvcs=false -ldflags=-s -o bin/ ./cmd/...
	tar -czf "dist/$(RELEASE).tar.gz" -C dist "$(RELEASE)"
	rm -rf "dist/$(RELEASE)"

test-install: .venv/jupyter.done
	MOTES_INSTALL=1 go test -count=1 -timeout 30m ./tests/install

test-browser: .venv/dev.done $(KERNEL)
	$(BIN)/python tests/browser.py

include bench/peers/peers.mk
