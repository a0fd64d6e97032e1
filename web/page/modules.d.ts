declare module "*.toml" {
  const text: string;
  export default text;
}

/** The source of `ask/worker.ts`, which the build puts in. */
declare const WORKER: string;
