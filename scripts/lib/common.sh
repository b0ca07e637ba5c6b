# shellcheck shell=bash
# What the scripts share. HONE_BUILD_DIR moves the build from build/ to another folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck disable=SC2034  # The scripts that source this file use it.
build=$(realpath -m "${HONE_BUILD_DIR:-$root/build${HONE_SANITIZE:+-${HONE_SANITIZE%%,*}}}")

# The poisoning in Clang's inline functions has no counterpart in its prebuilt libraries. Exceptions fill
# ASan's pool of stack frames, which each call then searches, so the pool is kept small.
export ASAN_OPTIONS=${ASAN_OPTIONS:-allow_user_poisoning=0:allocator_may_return_null=1:max_uar_stack_size_log=16}
export LSAN_OPTIONS=${LSAN_OPTIONS:-print_suppressions=0:suppressions=\"$root/tests/leaks.supp\"}
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}

# Without this sloppiness ccache passes over every file that uses a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
export CCACHE_BASEDIR=$root

# Installs those of the named Debian packages that are missing. On other systems CMake names what it lacks.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "error: packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get -qq update </dev/null >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return 0
  printf '%s\n' "$output" >&2
  return 1
}

# A repository of the sources as they are now, committed or not.
snapshot() {
  local git=(git --git-dir "$1" --work-tree "$root" -C "$root")
  git init --quiet --bare --initial-branch main "$1"
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet --message snapshot
}

# Runs modules of tests/system, with the Python that Debian's packages are for.
system_tests() {
  HONE=$build/bin/hone PYTHONPATH=$root/tests/system${PYTHONPATH:+:$PYTHONPATH} /usr/bin/python3 -B -m unittest "$@"
}
