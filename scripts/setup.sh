# shellcheck shell=bash
# Sourced by the other scripts, from the repository's root. Each function installs only what is missing.

say() { echo "==> $*" >&2; }
fail() { echo "error: $*" >&2; exit 1; }

target=${CARGO_TARGET_DIR:-$PWD/target}

# Debian packages. Elsewhere the README's prerequisites have to be there already.
need_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing with apt: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "install these as root, then try again: ${missing[*]}"
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -q >&2 </dev/null
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

need_compilers() {
    command -v cargo >/dev/null || fail "Rust is missing. Install it from https://rustup.rs"
    need_packages build-essential pkg-config ca-certificates
}

need_window() {
    command -v npm >/dev/null || fail "the window needs Node.js 20.19 or later, with npm. The command line does not: try scripts/run --help"
    need_packages libwebkit2gtk-4.1-dev
    if [[ ! ui/node_modules/.package-lock.json -nt ui/package-lock.json ]]; then
        say "Installing the window's npm packages"
        npm --prefix ui ci >&2
    fi
    # The pages are compiled into the binary, so a needless rebuild of them would cause one of it.
    if [[ ! -f ui/dist/index.html || -n $(find ui -name node_modules -prune -o -name dist -prune -o -type f -newer ui/dist/index.html -print -quit) ]]; then
        say "Building the window's pages"
        npm --prefix ui run build >&2
    fi
}

need_python() {
    if [[ ! $target/venv/installed -nt scripts/requirements.txt ]]; then
        python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
        say "Installing Python tools into $target/venv"
        python3 -m venv "$target/venv"
        "$target/venv/bin/pip" install -q -r scripts/requirements.txt >&2
        touch "$target/venv/installed"
    fi
}

# A program that is published as a crate, by its name and version.
need_crate() {
    PATH=$target/tools/bin:$PATH
    ! command -v "$1" >/dev/null || return 0
    say "Installing $1 into $target/tools"
    cargo install --quiet --locked --debug --root "$target/tools" "$1@$2"
}

# The same for one that conda-forge has, which saves minutes of compiling where there is micromamba.
need_built_crate() {
    PATH=$PATH:$target/$1/bin
    if ! command -v "$1" >/dev/null && command -v micromamba >/dev/null; then
        say "Installing $1 into $target/$1"
        micromamba create --quiet --yes --prefix "$target/$1" --channel conda-forge "$1=$2" >&2 || true
    fi
    need_crate "$@"
}

# The cargo feature for this computer's GPU, or "none".
found_gpu() {
    if [[ $(uname -sm) == 'Darwin arm64' ]]; then
        echo metal
    elif [[ $(nvidia-smi -L 2>/dev/null) != GPU* ]]; then
        echo none
    elif command -v nvcc >/dev/null; then
        echo cuda
    else
        say "There is an NVIDIA GPU but no nvcc, so models run on the CPU. Install the CUDA toolkit to use it"
        echo none
    fi
}

# With --workspace, every build picks the same features and so shares its dependencies.
build() { cargo build --release --locked --workspace "$@" >&2; }
