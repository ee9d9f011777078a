# Sourced by scripts/run and scripts/test: makes .venv and installs what is missing.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

# Debian and Ubuntu only. Elsewhere the program itself says what to install.
need_packages() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local missing=() package answer=n as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        echo "These system packages are missing: ${missing[*]}" >&2
        [[ -t 0 ]] && read -r -p "Install them with sudo apt-get? [y/N] " answer
        if [[ $answer != [yY]* ]]; then
            echo "Going on without them. To install: sudo apt-get install ${missing[*]}" >&2
            return 0
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >&2
}

find_python() {
    local name
    for name in python3 python3.14 python3.13 python3.12 python3.11; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    echo "terrain-demo needs Python 3.11 or later." >&2
    return 2
}

# $1 names the extras, such as "[dev]". Runs again only when pyproject.toml has changed.
need_environment() {
    local stamp=$venv/installed${1//[^a-z]/} python
    cmp -s "$root/pyproject.toml" "$stamp" && return
    command -v python3 >/dev/null || need_packages python3
    python=$(find_python)
    "$python" -c 'import ensurepip' 2>/dev/null || need_packages "$python-venv"
    if [[ $(uname -m) != x86_64 ]]; then  # moderngl has no Linux wheel for other processors
        need_packages g++
        "$python" -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ||
            need_packages "$python-dev"
    fi
    echo "Setting up $venv ..." >&2
    [[ -x $venv/bin/pip ]] || "$python" -m venv --clear "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root$1" >&2
    "$venv/bin/python" -m terrain_demo.compiling
    cp "$root/pyproject.toml" "$stamp"
}

mesa=(libegl1 libgl1 libgl1-mesa-dri)
sound=(libopenmpt0 libopenal1)
