// A game that is sent to testers, in a copy of the page or in a link. It is only ever read as data.

import { fromBase64, toBase64 } from "./files";
import type { RulesText, Seating } from "./messages";

export interface Playtest {
  rules: RulesText;
  seating: Seating;
  /** Strategy and network files by name, in Base64. */
  files: Record<string, string>;
}

const FORMAT = 1;
const LINK = "#playtest=";
const LONGEST_LINK = 30_000;

/** Taken before anything is drawn, so that no hand or game gets into a copy. */
const blankPage = document.documentElement.cloneNode(true) as HTMLElement;

function written({ rules, seating, files }: Playtest): string {
  return JSON.stringify({ format: FORMAT, rules, seating, files }).replaceAll("<", "\\u003c");
}

function parsed(text: string): Playtest {
  const { format, rules, seating, files } = JSON.parse(text);
  const isText = (value: unknown) => typeof value === "string";
  const isWhole =
    format === FORMAT &&
    [rules.name, rules.text, ...Object.values(files)].every(isText) &&
    seating.length <= 10 &&
    seating.every((seat: unknown) => seat === null || isText(seat));
  if (!isWhole) throw new Error("it has the wrong form");
  Object.values<string>(files).forEach(fromBase64);
  return { rules: { name: rules.name, text: rules.text }, seating, files };
}

/** The one that the page was opened with, if any. */
export function receivedPlaytest(): Playtest | null {
  try {
    const text = location.hash.startsWith(LINK)
      ? new TextDecoder().decode(fromBase64(decodeURIComponent(location.hash.slice(LINK.length))))
      : document.getElementById("playtest")?.textContent;
    return text ? parsed(text) : null;
  } catch {
    throw new Error("The game in this link or file is cut short or damaged. Ask its sender for it again.");
  }
}

/** Keeps the games of one playtest apart from those of another. This is the hash FNV-1a. */
export function keyOf(playtest: Playtest): string {
  const step = (hash: bigint, byte: number) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return new TextEncoder().encode(written(playtest)).reduce(step, 0xcbf29ce484222325n).toString(36);
}

export function playtestPage(playtest: Playtest): string {
  const page = blankPage.cloneNode(true) as HTMLElement;
  page.querySelector("#playtest")?.replaceChildren(written(playtest));
  return `<!doctype html>\n${page.outerHTML}\n`;
}

export function playtestLink(playtest: Playtest): string {
  const data = encodeURIComponent(toBase64(new TextEncoder().encode(written(playtest))));
  if (data.length > LONGEST_LINK) throw new Error("This game is too large for a link. Make a playtest file.");
  return location.origin + location.pathname + LINK + data;
}
