#!/bin/bash
# Usage: try-install.sh [deb] [source]
# Installs Roomwire in clean containers, and plays a game on each installation. `deb` takes the
# package that `make package` made, and `source` clones the last commit and builds it.
set -euo pipefail

image=${ROOMWIRE_BASE:-debian:bookworm-slim}

install_deb() {
    apt-get -qq install --no-install-recommends /given/*.deb >/dev/null
}

install_source() {
    apt-get -qq install --no-install-recommends git make >/dev/null
    git config --global --add safe.directory /given/roomwire.git
    git clone --quiet file:///given/roomwire.git /checkout
    make -C /checkout install | tail -n 1
    rm -rf /checkout
}

# Usage: play GAME [FLAG]... Serves with those flags, and has bots play that game.
play() {
    roomwire up "${@:2}" >up.log 2>&1 &
    local up=$!
    trap 'tail -n 20 up.log' EXIT
    timeout 120 bash -c "until roomwire deploy --list --game $1; do sleep 0.2; done" &>/dev/null
    roomwire bots --url ws://127.0.0.1:8080 --game "$1" --seconds 2
    exec 3<>/dev/tcp/127.0.0.1/8080
    printf 'GET /sdk/roomwire.js HTTP/1.0\r\nHost: 127.0.0.1:8080\r\n\r\n' >&3
    head -n 1 <&3 | grep ' 200'
    exec 3>&-
    kill "$up"
    wait "$up"
    trap - EXIT
}

case ${1:-} in
--install)
    export DEBIAN_FRONTEND=noninteractive
    apt-get -qq update
    "install_$2"
    useradd --create-home player
    exec runuser --user player -- env PATH="$PATH" "$0" --play
    ;;
--play)
    cd ~player
    play meadow
    roomwire new my-game
    play my-game --game my-game
    exit
    ;;
esac

script=$(realpath "$0")
cd "$(dirname "$script")/.."
deploy/make-base.sh
[ $# != 0 ] || set -- deb source
for way in "$@"; do
    case $way in
    deb) given=$(realpath -e build/roomwire_*.deb):/given/roomwire.deb ;;
    source) given=$(realpath "$(git rev-parse --git-common-dir)"):/given/roomwire.git ;;
    *)
        echo "Usage: $0 [deb] [source]" >&2
        exit 2
        ;;
    esac
    docker run --rm --init --ulimit nofile=16384 --volume "$script:/try-install.sh:ro" \
        --volume "$given:ro" "$image" nice /try-install.sh --install "$way"
    echo "$way: ok"
done
