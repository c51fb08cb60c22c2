import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte()],
  // The content security policy refuses data: URIs.
  build: { assetsInlineLimit: 0 },
});
