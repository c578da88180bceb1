import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";

const ABSENT = "\0absent";
/** Other languages, and the 1.8 MB that embeds fonts in an exported picture. */
const UNUSED = /^\.\/(locales\/(?!en-|zh-CN-)|subset-)/;
/** Where the Chinese handwriting font is registered. It is 13 MB, so the system's stands in. */
const HANDWRITING = /("Virgil",\.\.\.\w+\),\w+\(\w+),\.\.\.\w+\)/;
/** It hides the figure on the zoom button from screen readers and voice control. */
const ZOOM_LABEL = /"aria-label":\w+\("buttons\.resetZoom"\),/;
const FONT = /"\.\/fonts\/(?!Xiaolai)[^"]+\.woff2"/g;

/** Fits Excalidraw to the content security policy, and leaves out what the site does not use. */
const excalidraw = {
  name: "excalidraw",
  enforce: "pre",
  resolveId(source, importer) {
    if (!importer?.includes("@excalidraw/excalidraw")) return null;
    if (source === "image-blob-reduce" || source === "pica") return resolve("src/canvas/shrink.ts");
    return UNUSED.test(source) ? ABSENT : null;
  },
  load: (id) => (id === ABSENT ? "export {}" : null),
  transform(code, id) {
    if (!id.endsWith(".js") || !id.includes("@excalidraw/excalidraw")) return null;
    if (ZOOM_LABEL.test(code)) return code.replace(ZOOM_LABEL, "");
    if (!code.includes("ASSETS_FALLBACK_URL")) return null;
    if (!HANDWRITING.test(code)) this.error("Excalidraw registers its fonts in a new way");
    // Given a whole address, it adds none on a CDN.
    return code.replace(HANDWRITING, "$1)").replace(FONT, "new URL($&,import.meta.url).href");
  },
};

/** Tells the service worker which files make up this build. */
const shell = {
  name: "shell",
  enforce: "post",
  generateBundle(_, bundle) {
    const built = Object.keys(bundle).filter((name) => /^assets\/.*\.(js|css)$/.test(name));
    const files = ["", ...readdirSync("public"), ...built].map((name) => `/${name}`);
    const name = createHash("sha256").update(files.join()).digest("hex").slice(0, 12);
    const worker = bundle["worker.js"];
    worker.code = `const SHELL=${JSON.stringify({ name, files })};${worker.code}`;
  },
};

export default {
  plugins: [excalidraw, shell],
  build: {
    // The content security policy allows no font at a data: address.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
    rollupOptions: {
      input: { index: "index.html", worker: "src/worker.ts" },
      output: {
        entryFileNames: ({ name }) => (name === "worker" ? "worker.js" : "assets/[name]-[hash].js"),
      },
      onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning),
    },
  },
};
