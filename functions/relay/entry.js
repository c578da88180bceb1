// Workers import WebAssembly already compiled, which wasm-bindgen's own loader does not expect.
import { fetch, initSync } from "./relay.js";
import module from "./relay_bg.wasm";

initSync({ module });

export { Hub } from "./relay.js";
export default { fetch };
