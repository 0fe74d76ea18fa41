#!/bin/sh
# Installs Bluesky's server software into a folder, without running any of its packages' install scripts.
set -eu
node -e 'if (parseInt(process.versions.node) < 22) { console.error("This needs Node 22 or later."); process.exit(1) }'
mkdir -p "$1"
cd "$1"
echo '{"private": true, "dependencies": {"@atproto/dev-env": "0.6.7"}}' > package.json
npm install --ignore-scripts --no-package-lock --no-audit --no-fund
# Its SQLite is compiled against the headers that come with Node, so that nothing else is downloaded.
headers=$(node -p 'path.resolve(process.execPath, "../..")')
CFLAGS=-O0 CXXFLAGS=-O0 npm_config_nodedir="$headers" npm explore better-sqlite3 -- npm run build-release
touch .installed
