#!/bin/sh
# Usage, as the entry point of Dockerfile's image: SECONDS drop|deaf|reset ADDRESS...
# Cuts a container off from the addresses, mends that, and prints how many packets it stopped.
set -eu
seconds=$1 manner=$2
shift 2
peers=$(echo "$@" | tr ' ' ,)

# With `deaf` and `reset`, what it sends still arrives, so a request may run and lose its reply.
rules() {
    case $manner in
    drop) iptables "$1" INPUT -s "$peers" -j DROP && iptables "$1" OUTPUT -d "$peers" -j DROP ;;
    deaf) iptables "$1" INPUT -s "$peers" -j DROP ;;
    reset) iptables "$1" INPUT -s "$peers" -p tcp -j REJECT --reject-with tcp-reset ;;
    *) exit 2 ;;
    esac
}

rules --append
trap 'rules --delete' EXIT
sleep "$seconds"
iptables -L -n -v -x | awk '$3 == "DROP" || $3 == "REJECT" { n += $1 } END { print n + 0 }'
