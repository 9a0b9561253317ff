// Plays the scene from the wasm module that the first argument names.
import { readFileSync, readSync } from "node:fs";

const bytes = (address, count) => Buffer.from(instance.exports.memory.buffer, address, count);
const env = {
  platform_read: (address, capacity) => readSync(0, bytes(address, capacity)),
  platform_write: (address, count) => process.stdout.write(Buffer.from(bytes(address, count))),
  platform_exit: (code) => process.exit(code),
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { env });
instance.exports.scene_play();
