import { readFileSync } from "node:fs";

import vue from "@vitejs/plugin-vue";
import { defineConfig, type Plugin } from "vite";

/** `npm run dev` talks to a `lidka serve` on its default port. */
const server = { target: "http://127.0.0.1:4000", ws: true, changeOrigin: false };

/** `build.license` lists only the scripts that are bundled. */
const fontLicense: Plugin = {
  name: "font-license",
  generateBundle() {
    const source = readFileSync("node_modules/@fontsource-variable/inter/LICENSE");
    this.emitFile({ type: "asset", fileName: "licenses/inter.txt", source });
  },
};

export default defineConfig({
  base: "./",
  build: { license: { fileName: "licenses/scripts.txt" } },
  plugins: [vue({ features: { optionsAPI: false } }), fontLicense],
  server: {
    fs: { allow: [".", "../../../assets"] },
    proxy: { "/socket": server, "/admission": server },
  },
});
