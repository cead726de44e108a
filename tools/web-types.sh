#!/bin/sh
# Checks the types of clients/web, and that the library's declarations are fresh and usable.
# With --fix, it writes those declarations instead. tools/lint.sh runs it, with tsc on PATH.
set -eu
cd "$(dirname "$0")/.."

sdk=clients/web/sdk
work=build/web-types
package=$work/node_modules/roomwire-client
rm -rf $work
mkdir -p $package $work/vendor/three/build

tsc --allowJs --declaration --emitDeclarationOnly --strict --target es2022 \
    --module es2022 --moduleResolution bundler --typeRoots $work/none --outDir $package/types \
    $sdk/roomwire.js
if [ "${1:-}" = --fix ]; then
    rm -rf $sdk/types
    cp -r $package/types $sdk/types
    exit
fi
if ! diff -rq $package/types $sdk/types; then
    echo "$sdk/types is stale: run make format" >&2
    exit 1
fi

cp $sdk/package.json $package
cp tests/web/consumer.mts $work
tsc --noEmit --strict --target es2022 --module node16 --typeRoots $work/none $work/consumer.mts

# Debian's three.js has no declarations. These know its names, and nothing more about them.
sed -n 's/^export { \(.*\) };$/\1/p' /usr/share/javascript/three/build/three.module.js |
    tr , '\n' | awk '{ print "export const " $NF ": any; export type " $NF " = any;" }' \
    >$work/vendor/three/build/three.module.d.ts
tsc --project clients/web
