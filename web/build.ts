// Builds the playtest page into one file: dist/unolab.html.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";

const TARGET = "wasm32-unknown-unknown";

function output(program: string, ...words: string[]): string {
  return execFileSync(program, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function compileEngine(): Buffer {
  const cargo = (line: string, ...paths: string[]) => output("cargo", ...line.split(" "), ...paths);
  const folder: string = JSON.parse(cargo("metadata --no-deps --format-version 1")).target_directory;
  cargo(`build --locked --package unolab-web --profile web --target ${TARGET}`);
  cargo("run --locked --package unolab-bindgen --", join(folder, TARGET, "web", "engine.wasm"), "generated");
  return readFileSync("generated/engine_bg.wasm");
}

function bundle(entry: string, options: BuildOptions = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: "es2022",
    loader: { ".toml": "text" },
    ...options,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

const engine = gzipSync(compileEngine(), { level: 9 }).toString("base64");
const script = bundle("page/main.tsx", { define: { WORKER: JSON.stringify(bundle("page/ask/worker.ts")) } });
const parts: Record<string, string> = {
  engine,
  script,
  style: bundle("page/style.css"),
  hash: createHash("sha256").update(script).digest("base64"),
  licences: ["../LICENSE", "node_modules/preact/LICENSE"]
    .map((path) => readFileSync(path, "utf8"))
    .join("\n"),
};
const page = readFileSync("page/index.html", "utf8").replace(
  /\{\{(\w+)\}\}/g,
  (_, name) => parts[name] ?? "",
);
mkdirSync("dist", { recursive: true });
writeFileSync("dist/unolab.html", page);
console.log(`Wrote ${resolve("dist/unolab.html")}, ${(Buffer.byteLength(page) / 1e6).toFixed(1)} MB`);
