# Set-up that the scripts share. All of it writes to standard error, and none of it reads standard input.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# package_lines [MARK]...: the lines of the unmarked packages, and of those with these marks.
package_lines() {
  awk -v marks=" $* " '/^[a-z]/ && (NF == 1 || $2 == "#" || index(marks, " " $2 " "))' "$root/scripts/packages.txt"
}

has_apt() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# install_packages [MARK]...: installs what is missing of them. Without apt, `configure` names them if it fails.
install_packages() {
  local wanted installed missing sudo=()
  marks=$*
  has_apt || return 0
  wanted=$(package_lines "$marks" | cut -d ' ' -f 1)
  # shellcheck disable=SC2086
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' $wanted 2>/dev/null || true)
  mapfile -t missing < <(grep -vxFf <(sed -n 's/^installed //p' <<<"$installed") <<<"$wanted")
  if ((${#missing[@]} == 0)); then
    return
  fi
  echo "Installing ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get update && apt-get install ${missing[*]}"
      return 1
    fi
    sudo=(sudo)
  fi
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# configure FOLDER [OPTION]...: a folder that is already set up keeps its generator.
configure() {
  local folder=$root/$1
  shift
  if CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$folder" --log-level=WARNING "$@"; then
    return
  elif ! has_apt; then
    echo "There is no apt here. Install these with their headers, then run this again. Debian's names are in brackets."
    package_lines "${marks-}" | sed -E 's/^([^ ]+)[^#]*# (.*)/  \2 (\1)/'
    echo "If one is built from source, add its prefix to CMAKE_PREFIX_PATH."
  fi
  return 1
} >&2 </dev/null

# build FOLDER [OPTION]...
build() {
  local folder=$root/$1
  shift
  cmake --build "$folder" --parallel "$(nproc)" "$@"
} >&2 </dev/null

build_with_sanitizers() {
  configure build-sanitize -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None -DCUBESIM_SANITIZE=ON
  build build-sanitize "$@"
}
