# shellcheck shell=bash
# Sourced by the other scripts: installs packages and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)

build_packages=(
  g++ cmake ninja-build
  libasio-dev libboost-dev libcli11-dev libeigen3-dev libpcre2-dev libspdlog-dev libutfcpp-dev nlohmann-json3-dev
  doctest-dev
)
build_needs="a C++20 compiler, CMake 3.25, Ninja, standalone asio, the Boost headers, CLI11, Eigen, PCRE2, spdlog, fmt,
utfcpp, nlohmann/json and doctest"

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "There is no sudo here. Run this as root, then try again: $*" >&2
    return 1
  fi
}

# Installs the named Debian packages that are missing. Without apt it does nothing.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  # One unreachable source fails the update, and the install may well work without it.
  as_root sh -c "apt-get update -q;
    DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends ${missing[*]}" </dev/null
}

# build PRESET [OPTION...]: the options go to `cmake --build`.
build() (
  cd "$root" || exit
  install_packages "${build_packages[@]}"
  if ! cmake --preset "$1" --log-level=WARNING >/dev/null; then
    echo "Cannot configure the build. It needs $build_needs." >&2
    exit 2
  fi
  cmake --build --parallel "$jobs" --preset "$@"
)

# build_and_test PRESET
build_and_test() (
  build "$1"
  cd "$root" || exit
  ctest --parallel "$jobs" --preset "$1"
)
