// Starts the engine that the page carries, and gives types to its functions on rules.

import start, * as wasm from "../generated/engine";
import { fromBase64 } from "./files";
import type { Reading, Recipe, RulesText } from "./messages";

/** Returns the compiled module, for the workers. */
export async function startEngine(): Promise<WebAssembly.Module> {
  const packed = new Blob([fromBase64(document.getElementById("engine")?.textContent ?? "")]);
  const bytes = await new Response(
    packed.stream().pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
  const module = await WebAssembly.compile(bytes);
  await start({ module_or_path: module });
  return module;
}

export const presets = (): string[] => JSON.parse(wasm.presets());
export const recipes = (): Recipe[] => JSON.parse(wasm.recipes());

export function read(rules: RulesText, earlier: RulesText, players: number): Reading {
  return JSON.parse(wasm.readRules(JSON.stringify(rules), JSON.stringify(earlier), players));
}

/** Decodes a file as the command line does. */
export function textOf(name: string, bytes: Uint8Array): string {
  wasm.handOver(name, bytes);
  return wasm.textOf(name);
}

function edit<Words extends string[]>(change: (rules: string, ...words: Words) => string) {
  return (rules: RulesText, ...words: Words): RulesText =>
    JSON.parse(change(JSON.stringify(rules), ...words));
}

export const withSetting = edit(wasm.withSetting);
export const withCard = edit(wasm.withCard);
export const withoutCard = edit(wasm.withoutCard);
export const withRecipe = edit(wasm.withRecipe);
export const printableSheet = (rules: RulesText): string => wasm.printableSheet(JSON.stringify(rules));
export const printableCards = (rules: RulesText): string => wasm.printableCards(JSON.stringify(rules));
