// The arena as one would write it on Node and `ws`: all of a room as JSON, encoded once a tick.
// Usage: node server.js ROOMS ENTITIES. Prints its port.
// A client names its room by number in the path.
const { WebSocketServer } = require("ws");

const [ROOM_COUNT, ENTITY_COUNT] = process.argv.slice(2).map(Number);
const TICK_MS = 50;
const STRIDE_M = (5 * TICK_MS) / 1000;

/** @typedef {{id: number, x: number, y: number, z: number, yaw: number, hp: number}} Entity */

/**
 * @param {number} id
 * @returns {Entity}
 */
function scatter(id) {
  const [x, z, yaw] = [500, 500, 2 * Math.PI].map((range) => Math.random() * range);
  return { id, x, y: 10, z, yaw, hp: 100 };
}

class Arena {
  constructor() {
    this.tick = 0;
    this.entities = Array.from({ length: ENTITY_COUNT }, (_, id) => scatter(id));
    /** Radians a second, by entity. Clients do not see it. */
    this.turns = new Float64Array(ENTITY_COUNT).map(() => 0.2 + Math.random() * 0.6);
    /** @type {import("ws").WebSocket[]} */
    this.sockets = [];
  }

  /** @param {import("ws").WebSocket} socket */
  seat(socket) {
    const pilot = this.sockets.length;
    this.sockets.push(socket);
    socket.on("message", (input) => {
      this.turns[pilot] = JSON.parse(input.toString()).turn;
    });
    socket.on("error", () => socket.terminate());
  }

  simulate() {
    for (const entity of this.entities) {
      entity.yaw = (entity.yaw + (this.turns[entity.id] * TICK_MS) / 1000) % (2 * Math.PI);
      const sine = Math.sin(entity.yaw);
      entity.x += STRIDE_M * Math.cos(entity.yaw);
      entity.y = 10 + sine;
      entity.z += STRIDE_M * sine;
    }
    this.tick += 1;
    const hit = this.entities[this.tick % ENTITY_COUNT];
    hit.hp = hit.hp - 1 || 100;
  }

  flush() {
    this.simulate();
    const update = Buffer.from(JSON.stringify({ tick: this.tick, entities: this.entities }));
    for (const socket of this.sockets) {
      if (socket.readyState === socket.OPEN) socket.send(update, { binary: false });
    }
  }
}

const arenas = Array.from({ length: ROOM_COUNT }, () => new Arena());
for (const [number, arena] of arenas.entries()) {
  const phaseMs = (TICK_MS * number) / arenas.length;
  setTimeout(() => setInterval(() => arena.flush(), TICK_MS), phaseMs);
}

const server = new WebSocketServer({ host: "127.0.0.1", port: 0, perMessageDeflate: false });
server.on("listening", () => {
  console.log(String(/** @type {import("net").AddressInfo} */ (server.address()).port));
});
server.on("connection", (socket, request) => {
  const arena = arenas[Number(request.url?.slice(1))];
  if (arena) arena.seat(socket);
  else socket.close(1008, "no such room");
});
