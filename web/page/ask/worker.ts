// One worker of a study. It answers each order with a result or an error.

import start, { handOver, Study } from "../../generated/engine";

export interface Job {
  command: string;
  flags: [string, string][];
  files: [string, Uint8Array][];
}

let study: Study;

const orders = {
  /** Returns the number of deals. */
  async begin(engine: WebAssembly.Module, { command, flags, files }: Job): Promise<number> {
    await start({ module_or_path: engine });
    for (const [name, bytes] of files) handOver(name, bytes);
    study = new Study(command, JSON.stringify(flags));
    return study.deals();
  },
  play: (start: number, end: number): string => study.playApart(start, end),
  add: (part: string): void => study.add(part),
  files: (): [string, string][] => JSON.parse(study.files()),
};

export type Orders = typeof orders;

self.onmessage = async ({ data: [name, values] }: MessageEvent<[keyof Orders, unknown[]]>) => {
  try {
    self.postMessage({ result: await Reflect.apply(orders[name], undefined, values) });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
