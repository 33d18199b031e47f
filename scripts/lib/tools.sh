# shellcheck shell=bash
# Gets what the scripts need, and skips what is there. Downloads go to a cache folder.

tools=${SCHEDLENS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/schedlens}
conda_rust=1.96.0

have() { command -v "$1" >/dev/null 2>&1; }

fail() {
  echo "schedlens: $*" >&2
  exit 2
}

has_target() { [ -d "$(rustc --print sysroot)/lib/rustlib/$1" ]; }

# Gets Rust's library for another system, after use_page_tools has chosen the compiler.
add_target() {
  has_target "$1" && return
  if [ "$(command -v rustc)" = "$tools/conda/bin/rustc" ]; then
    micromamba install -y -q -p "$tools/conda" -c conda-forge "rust-std-$1=$conda_rust"
  else
    rustup target add "$1"
  fi
}

use_conda_tools() {
  local bindgen
  bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/.*"\(.*\)"/\1/p;}' Cargo.lock)
  [ -x "$tools/conda/bin/trunk" ] || micromamba create -y -q -p "$tools/conda" -c conda-forge \
    "rust=$conda_rust" "rust-std-wasm32-unknown-unknown=$conda_rust" trunk binaryen
  [ -x "$tools/wasm-bindgen-$bindgen/bin/wasm-bindgen" ] ||
    cargo install --debug wasm-bindgen-cli --version "$bindgen" --bin wasm-bindgen --root "$tools/wasm-bindgen-$bindgen"
  cargo fetch --locked -q
  PATH=$tools/wasm-bindgen-$bindgen/bin:$tools/conda/bin:$PATH
  export TRUNK_OFFLINE=true
}

# Puts Rust with the wasm target, Trunk, wasm-bindgen and wasm-opt on PATH. Call it in a subshell
# if native builds follow, since it may switch to another compiler.
use_page_tools() {
  have cargo || fail "install Rust 1.95 or later from https://rustup.rs"
  have openssl || install_packages openssl openssl
  have zopfli || install_packages zopfli zopfli
  # conda-forge comes first, because it also works where Trunk cannot reach GitHub for its tools.
  if [ -x "$tools/conda/bin/trunk" ] || have micromamba; then
    use_conda_tools
  else
    add_target wasm32-unknown-unknown ||
      fail "install Rust's wasm32-unknown-unknown target, or micromamba to get it from conda-forge"
    PATH=$tools/trunk/bin:$PATH
    have trunk || cargo install --locked trunk --version 0.21.14 --root "$tools/trunk"
  fi
  # Two compilers must not share a target folder.
  export CARGO_TARGET_DIR=$PWD/target/page
  # The page must not hold this machine's paths. Trunk wants NO_COLOR as a word.
  export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=$(for sources in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
    printf -- '--remap-path-prefix=%s=crates ' "$sources"
  done)
  # Leptos then compiles each kind of view once, which makes the page 3% smaller.
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS+="--cfg erase_components"
  [ -z "${NO_COLOR:-}" ] || export NO_COLOR=true
}

# Debian's packages are installed. On a Mac the user is given Homebrew's command instead.
install_packages() {
  local for_debian for_homebrew=$2
  read -ra for_debian <<<"$1"
  [ "$(uname)" != Darwin ] || fail "something is missing. Get it with: brew install $for_homebrew"
  install_debian_packages "${for_debian[@]}"
}

install_debian_packages() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  have apt-get || fail "install these, or their equivalents: $*"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# The probe's tests go through the real OpenCL loader, which only Linux lets them redirect.
need_opencl_test_tools() {
  [ "$(uname)" = Linux ] || return 0
  { have cc && have clinfo && [ -e /usr/include/CL/cl_icd.h ] && [ -e /etc/OpenCL/vendors/pocl.icd ]; } ||
    install_debian_packages gcc clinfo ocl-icd-opencl-dev pocl-opencl-icd
}

# Debian's client is only unpacked, so that no service is installed.
need_boinc_client() {
  [ "$(uname)" = Linux ] || return 0
  export SCHEDLENS_BOINC=$tools/boinc
  local needed=(iproute2 libcurl4 libx11-6 libxss1)
  dpkg -s "${needed[@]}" >/dev/null 2>&1 || install_debian_packages "${needed[@]}"
  if [ ! -x "$SCHEDLENS_BOINC/usr/bin/boinc" ]; then
    local packages
    packages=$(mktemp -d)
    # This also fetches the lists of packages.
    install_debian_packages "${needed[@]}"
    (cd "$packages" && apt-get download -qq libboinc7 boinc-client 2>/dev/null) ||
      fail "could not download Debian's boinc-client"
    mkdir -p "$SCHEDLENS_BOINC"
    dpkg -x "$packages"/libboinc7_*.deb "$SCHEDLENS_BOINC"
    dpkg -x "$packages"/boinc-client_*.deb "$SCHEDLENS_BOINC"
    rm -r "$packages"
  fi
}

need_node_packages() {
  { have node && have npm; } || install_packages "nodejs npm" node
  [ tests/browser/node_modules/.package-lock.json -nt tests/browser/package-lock.json ] ||
    npm ci --prefix tests/browser --no-audit --no-fund --silent
}

need_browsers() {
  need_node_packages
  [ -n "${CHROMIUM:-}" ] || have chromium || have chromium-browser || have google-chrome ||
    [ -d "/Applications/Google Chrome.app" ] || install_packages chromium "--cask google-chrome"
  [ -n "${FIREFOX:-}" ] || have firefox || have firefox-esr ||
    [ -d /Applications/Firefox.app ] || install_packages firefox-esr "--cask firefox"
}
