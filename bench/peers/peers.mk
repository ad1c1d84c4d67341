# make bench-peers [CASES='golovin step-*'] [DEVICE=cpu|cuda]

PEERS := .cache/peers
# Particula needs Python 3.12 or newer, so take the first that is.
PEERS_PYTHON ?= $(shell for p in python3 python3.12 python3.13 python3.14 "$$(pyenv root 2>/dev/null)"/versions/3.*/bin/python3; \
	do "$$p" -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null && echo "$$p" && break; done)

.PHONY: bench-peers
bench-peers: $(PEERS)/installed
	go build -o $(PEERS)/bin/motes-peers ./bench/peers
	set -f; PEERS_PROGRAM=$(PEERS)/bin/motes-peers $(PEERS)/bin/python bench/peers/compare.py $(DEVICE:%=--device %) $(CASES)

$(PEERS)/installed: bench/peers/requirements.txt
	"$(or $(PEERS_PYTHON),$(error The peers need Python 3.12 or newer: name one with PEERS_PYTHON=PATH))" -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install -q -r $<
	@touch $@
