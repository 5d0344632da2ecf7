PYTHON ?= python3
BIN := .venv/bin

.PHONY: aar apk setup demo docs test lint lock measure

setup: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

demo: setup
	$(BIN)/facepad demo

docs: setup
	$(BIN)/python docs/tools/api_reference.py
	$(BIN)/python docs/tools/readme_picture.py

test: setup
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Speed, memory and accuracy. FACEPAD_CAPTURES is the folder in which validate/ is laid out; see docs/development.md.
measure: export FACEPAD_WEIGHTS ?= $(abspath ../shared/models)
measure: setup
	@test -d "$(FACEPAD_CAPTURES)/validate" || { echo "Set FACEPAD_CAPTURES; see docs/development.md." >&2; exit 2; }
	set -e; for script in $$(grep -l '^if __name__' benchmarks/*.py); do echo "== $$script"; $(BIN)/python $$script; done

# RECIPE=small puts the small model in them, and MODEL=FILE a model file of your own. ABI is the APK's processor.
aar apk: setup
	$(BIN)/python android_demo/build.py $@ $(if $(MODEL),--model "$(MODEL)") $(if $(RECIPE),--recipe "$(RECIPE)") \
		$(if $(ABI),--abi "$(ABI)")

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# ONNX Runtime is held at the version that the Android library uses.
lock:
	echo 'onnxruntime==1.28.0' | $(BIN)/uv pip compile pyproject.toml --constraints - --all-extras --universal \
		--python-version 3.11 --no-header --no-annotate --quiet --output-file requirements.lock
