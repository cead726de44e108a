#!/bin/bash
# Runs stack.yml in a swarm of one node, on the images that `docker compose build` made.
#
# Bots send durable commands while the terrain workers are scaled up and every service but Redis is
# replaced. It fails if a seat or an effect is lost. Afterwards the engine leaves the swarm.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
stack=roomwire-trial
services=(room timer spawn-pool terrain-gen event-router gateway)
image=${REGISTRY:-}roomwire-gateway:${TAG:-latest}

fail() {
    echo "$1" >&2
    exit 1
}

# Usage: await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 180))
    until "${@:2}"; do
        if ((SECONDS > deadline)); then
            docker stack ps --no-trunc $stack >&2
            fail "Gave up waiting for $1."
        fi
        sleep 0.5
    done
    echo "${SECONDS} s: $1"
}

containers() {
    docker ps --quiet --filter "label=com.docker.stack.namespace=$stack" "$@"
}

healthy() {
    [ "$(containers --filter health=healthy | wc -l)" = "$1" ]
}

no_containers() {
    [ -z "$(containers --all)" ]
}

playing() {
    [[ $(docker logs $stack-bots 2>&1) = *"bots are playing"* ]]
}

updated() {
    local states
    states=$(docker service inspect --format '{{with .UpdateStatus}}{{.State}}{{end}}' "$@")
    [ "$(grep -cx completed <<<"$states")" = $# ]
}

leave() {
    docker rm --force $stack-bots >/dev/null 2>&1 || true
    rm -r "$SECRETS"
    docker stack rm $stack >/dev/null 2>&1 || true
    (await "the stack is removed" no_containers) || true
    docker swarm leave --force
    docker volume rm --force ${stack}_redis >/dev/null
}

[ "$(docker info --format '{{.Swarm.LocalNodeState}}')" = inactive ] ||
    fail "This engine is in a swarm already, and the trial would end by leaving it."
docker image inspect "$image" >/dev/null || fail "Run \`docker compose build\` first."

docker swarm init --advertise-addr 127.0.0.1 --listen-addr 127.0.0.1:2377 >/dev/null
SECRETS=$(mktemp -d)
export SECRETS
trap leave EXIT
for name in secret redis-password jwt-key; do
    head -c 33 /dev/urandom | base64 >"$SECRETS/$name"
done
docker node update --label-add roomwire-redis=true \
    "$(docker info --format '{{.Swarm.NodeID}}')" >/dev/null
ROOMWIRE_ALLOW_GUESTS=true docker stack deploy --detach --resolve-image never \
    --compose-file "$here/stack.yml" $stack >/dev/null
await "13 tasks are healthy" healthy 13

gateway=$(containers --filter "name=${stack}_gateway" | sed -n 1p)
tar -C "$here/../../examples" -c meadow |
    docker exec --interactive "$gateway" sh -c 'tar -C /tmp -x && roomwire deploy /tmp/meadow'

docker run --detach --name $stack-bots --network ${stack}_default --ulimit nofile=16384 "$image" \
    roomwire bots --url ws://gateway:8080 --game meadow --rooms 4 --clients 4 --durable \
    --seconds 600 --json >/dev/null
await "16 bots are playing" playing

docker service scale --detach ${stack}_terrain-gen=3 >/dev/null
await "there are three terrain workers" healthy 14

before=$(containers)
for service in "${services[@]}"; do
    docker service update --detach --force --no-resolve-image "${stack}_$service" >/dev/null
done
await "every service is updated" updated "${services[@]/#/${stack}_}"
await "14 tasks are healthy" healthy 14
[ "$(containers | grep -cxF "$before")" = 1 ] || fail "A task other than Redis's was not replaced."

docker kill --signal INT $stack-bots >/dev/null
status=$(docker wait $stack-bots)
report=$(docker logs $stack-bots)
echo "$report"
[ "$status" = 0 ] || fail "The bots failed."
grep -Eq '"seats_lost": ?0\b' <<<"$report" || fail "A seat was lost."
grep -Eq '"epochs": ?[1-9]' <<<"$report" || fail "No room moved."
grep -Eq '"resumes": ?[1-9]' <<<"$report" || fail "No bot moved to another gateway."
echo "The trial passed."
