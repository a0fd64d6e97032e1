// Plays a study on web workers. Their parts are whole numbers and are added in order, as on the command line.

import type { Job, Orders } from "./worker";

const MOST_WORKERS = 8;
/** What a part should take. Its size changes no result. */
const PART_MILLISECONDS = 300;

const source = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));

type Reply = { result: unknown } | { error: string };

class Helper {
  private readonly worker = new Worker(source);
  /** A worker answers in order. */
  private readonly waiting: ((reply: Reply) => void)[] = [];

  constructor() {
    this.worker.onmessage = ({ data }) => this.waiting.shift()?.(data);
    this.worker.onerror = () => this.waiting.shift()?.({ error: "This browser could not run a web worker." });
  }

  order<Name extends keyof Orders>(
    name: Name,
    ...values: Parameters<Orders[Name]>
  ): Promise<Awaited<ReturnType<Orders[Name]>>> {
    this.worker.postMessage([name, values]);
    return new Promise((resolve, reject) => {
      this.waiting.push((reply) =>
        "error" in reply ? reject(new Error(reply.error)) : resolve(reply.result as never),
      );
    });
  }

  end(): void {
    this.worker.terminate();
  }
}

/** The files of the results, for the deals that were played before `stop`; none if there were no such deals. */
export async function playStudy(
  engine: WebAssembly.Module,
  job: Job,
  stop: AbortSignal,
  onProgress: (deals: number, all: number) => void,
): Promise<[string, string][]> {
  const keeper = new Helper();
  const players = Array.from(
    { length: Math.min(navigator.hardwareConcurrency || 1, MOST_WORKERS) },
    () => new Helper(),
  );
  const stopped = new Promise((resolve) => stop.addEventListener("abort", resolve));
  const early = new Map<number, { end: number; part: string }>();
  let [claimed, added] = [0, 0];
  const work = async (player: Helper) => {
    const all = await player.order("begin", engine, job);
    for (let size = 1; claimed < all; ) {
      const [start, end, began] = [claimed, Math.min(claimed + size, all), performance.now()];
      claimed = end;
      early.set(start, { end, part: await player.order("play", start, end) });
      size = Math.ceil(size * Math.min(4, PART_MILLISECONDS / (performance.now() - began)));
      const adding = [];
      for (let next = early.get(added); next; next = early.get(added)) {
        adding.push(keeper.order("add", next.part));
        early.delete(added);
        added = next.end;
      }
      onProgress(added, all);
      await Promise.all(adding);
    }
  };
  try {
    await keeper.order("begin", engine, job);
    if (!stop.aborted) await Promise.race([stopped, Promise.all(players.map(work))]);
    for (const player of players) player.end();
    return added ? await keeper.order("files") : [];
  } finally {
    for (const helper of [keeper, ...players]) helper.end();
  }
}
