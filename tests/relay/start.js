// Runs the built relay on loopback and prints its address. It stops when its input is closed.
import { fileURLToPath } from "node:url";
import { Miniflare } from "miniflare";

const dist = fileURLToPath(new URL("../../functions/relay/dist", import.meta.url));
const relay = new Miniflare({
  host: "127.0.0.1",
  port: Number(process.env.RELAY_PORT),
  cf: false,
  telemetry: { enabled: false },
  compatibilityDate: "2026-04-01",
  modules: true,
  modulesRoot: dist,
  scriptPath: `${dist}/entry.js`,
  modulesRules: [
    { type: "ESModule", include: ["**/*.js"] },
    { type: "CompiledWasm", include: ["**/*.wasm"] },
  ],
  bindings: { RELAY_KEY: process.env.RELAY_KEY },
  durableObjects: { HUBS: { className: "Hub", useSQLite: true } },
});
console.log((await relay.ready).origin);
process.stdin.on("end", () => relay.dispose()).resume();
