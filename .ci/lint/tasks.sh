# shellcheck shell=bash
# ./dev lint and ./dev format. Every check runs, and the ones that failed are named at the end.

LINT=.ci/lint
NODE_TOOLS=$LINT/node_modules/.bin
RUFF=build-lint/venv/bin/ruff
# What earlier releases wrote stays as they wrote it.
STORED=':(exclude,glob)tests/stored/*/**'
if [ "$(uname)" = Darwin ]; then PATH=$PATH:$(brew --prefix llvm)/bin; fi

# Each tool is installed again when the file that pins it is newer.
install_linters() {
  if [ ! $RUFF -nt $LINT/requirements.txt ]; then
    python3 -m venv build-lint/venv
    build-lint/venv/bin/pip install -q --disable-pip-version-check -r $LINT/requirements.txt
    touch $RUFF
  fi
  if [ ! $LINT/node_modules/.package-lock.json -nt $LINT/package-lock.json ]; then
    npm ci --prefix $LINT --ignore-scripts --no-audit --no-fund --loglevel=error
  fi
}

# select_files [FILE or FOLDER...]: sorts the project's files by language.
select_files() {
  local file
  c_files=() c_units=() python_files=() shell_files=() js_files=()
  while IFS= read -r file; do
    [ -f "$file" ] || continue
    case $file in
      tests/stored/*/*) ;; # as a release wrote them
      *.c) c_files+=("$file") c_units+=("$file") ;;
      *.h) c_files+=("$file") ;;
      *.py) python_files+=("$file") ;;
      *.mjs) js_files+=("$file") ;;
      *.sh | *.bash | */completions/bash/*) shell_files+=("$file") ;;
      *)
        case $(head -n 1 "$file") in
          '#!'*[/\ ]bash | '#!'*[/\ ]sh) shell_files+=("$file") ;;
          '#!'*python3) python_files+=("$file") ;;
        esac
        ;;
    esac
  done < <(git ls-files --cached --others --exclude-standard -- "${@:-.}" "$STORED")
}

# check NAME COMMAND...
check() {
  step "$1"
  "${@:2}" || failed+=("$1")
}

generate() {
  configure "${SANITIZED[@]}" && cmake --build build-sanitize --parallel "$JOBS" --target generated
}

tidy() {
  python3 $LINT/tidy.py build-sanitize "$@"
}

run_lint() {
  local failed=()
  install_linters
  select_files "$@"
  [ ${#c_units[@]} = 0 ] || check "generated headers" generate
  [ ${#c_files[@]} = 0 ] || check includes python3 $LINT/includes.py
  [ ${#c_files[@]} = 0 ] || check clang-format clang-format --dry-run --Werror "${c_files[@]}"
  [ ${#c_units[@]} = 0 ] || check clang-tidy tidy "${c_units[@]}"
  [ ${#shell_files[@]} = 0 ] ||
    check shellcheck shellcheck -x --source-path=SCRIPTDIR "${shell_files[@]}"
  if [ ${#python_files[@]} -gt 0 ]; then
    check "ruff check" $RUFF check --quiet "${python_files[@]}"
    check "ruff format" $RUFF format --check --quiet "${python_files[@]}"
  fi
  [ ${#js_files[@]} = 0 ] ||
    check eslint $NODE_TOOLS/eslint --config $LINT/eslint.config.mjs "${js_files[@]}"
  [ ${#js_files[@]} = 0 ] || check tsc $NODE_TOOLS/tsc --project $LINT
  [ ${#failed[@]} = 0 ] || { printf 'dev: failed: %s\n' "${failed[@]}" >&2 && return 1; }
}

run_format() {
  install_linters
  select_files "$@"
  [ ${#c_files[@]} = 0 ] || clang-format -i "${c_files[@]}"
  if [ ${#python_files[@]} -gt 0 ]; then
    $RUFF check --quiet --select I --fix "${python_files[@]}"
    $RUFF format --quiet "${python_files[@]}"
  fi
}
