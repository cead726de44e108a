// The load for server.js and floor.c. Usage: node clients.js PORT ROOMS CLIENTS SECONDS.
// It starts, stops and reports as `roomwire bots --json` does. Updates are counted and not parsed,
// or one core could not keep up with the server.
const { once } = require("node:events");
const { WebSocket } = require("ws");

const INPUT_EVERY_MS = 100;
const [port, rooms, clientsPerRoom, seconds] = process.argv.slice(2).map(Number);
const seen = { flushes: 0, bytes: 0, disconnects: 0 };

/**
 * @param {number} room
 * @returns {Promise<import("ws").WebSocket>}
 */
async function connect(room) {
  const options = { perMessageDeflate: false, skipUTF8Validation: true };
  const socket = new WebSocket(`ws://127.0.0.1:${port}/${room}`, options);
  socket.on("message", (update) => {
    seen.flushes += 1;
    seen.bytes += /** @type {Buffer} */ (update).length;
  });
  socket.on("close", () => {
    seen.disconnects += 1;
  });
  await once(socket, "open");
  return socket;
}

/**
 * Gives each socket its own moment in every period.
 * @param {import("ws").WebSocket[]} sockets
 * @param {number} beganMs
 */
function steer(sockets, beganMs) {
  let sequence = 0;
  setInterval(() => {
    const periods = (performance.now() - beganMs) / INPUT_EVERY_MS;
    while (sequence < periods * sockets.length) {
      const turn = Math.round(16 + Math.random() * 48) / 64;
      sockets[sequence % sockets.length].send(JSON.stringify({ sequence, turn }));
      sequence += 1;
    }
  }, 1);
}

/**
 * @param {number} clients
 * @param {number} beganMs
 */
function report(clients, beganMs) {
  const clientSeconds = (clients * (performance.now() - beganMs)) / 1000;
  const figures = {
    flushes_per_client_s: seen.flushes / clientSeconds,
    bytes_per_client_s: seen.bytes / clientSeconds,
    disconnects: seen.disconnects,
  };
  process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit(0));
}

async function main() {
  /** @type {import("ws").WebSocket[]} */
  const sockets = [];
  for (let room = 0; room < rooms; room += 1) {
    const joining = Array.from({ length: clientsPerRoom }, () => connect(room));
    sockets.push(...(await Promise.all(joining)));
  }
  const beganMs = performance.now();
  seen.flushes = 0;
  seen.bytes = 0;
  steer(sockets, beganMs);
  process.on("SIGTERM", () => report(sockets.length, beganMs));
  setTimeout(() => report(sockets.length, beganMs), seconds * 1000);
  console.error(`all ${sockets.length} clients are playing`);
}

main();
