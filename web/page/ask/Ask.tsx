import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { presets } from "../engine";
import { download, fromBase64, stemOf } from "../files";
import { useAttempt } from "../hooks";
import { Problem } from "../parts";
import type { Workspace } from "../workspace";
import { playStudy } from "./study";
import type { Job } from "./worker";

/** Each is the flag of that name, with its label and what an empty field means. */
const FLAGS = {
  players: ["Players", "4"],
  games: ["Games", "100k"],
  seed: ["Seed", "0"],
  bots: ["Bots", "greedy"],
  panel: ["Panel", "casual,network"],
  pace: ["Pace", "as in turn=6,draw=2"],
};
const BEFORE = "before.toml";

/** The preset to compare with unless the user chooses one, or null for their file as it was before their edits. */
function usualBaseline({ rules, origin, reading }: Workspace): string | null {
  return origin.preset ?? (rules.text === origin.rules.text ? reading.base : null);
}

function jobOf(workspace: Workspace, command: string, settings: FormData): Job {
  const { rules, origin, files } = workspace;
  const given = Object.keys(FLAGS).map((name): [string, string] => [name, String(settings.get(name)).trim()]);
  const [stem, encoder] = [stemOf(rules.name), new TextEncoder()];
  const name = `${stem}.toml` === BEFORE ? "after.toml" : `${stem}.toml`;
  const baseline = String(settings.get("baseline")) || usualBaseline(workspace) || BEFORE;
  const question: Job["flags"] =
    command === "cards"
      ? [["rules", name]]
      : [
          ["rules", baseline],
          ["variant", `${stem}:rules=${name}`],
        ];
  return {
    command,
    flags: [...question, ...given.filter(([, value]) => value)],
    files: [
      ...Object.entries(files).map(([name, bytes]): [string, Uint8Array] => [name, fromBase64(bytes)]),
      [BEFORE, encoder.encode(origin.rules.text)],
      [name, encoder.encode(rules.text)],
    ],
  };
}

function Results({ files }: { files: [string, string][] }): JSX.Element {
  const report = files.find(([name]) => name === "report.html")?.[1] ?? "";
  const address = useMemo(() => URL.createObjectURL(new Blob([report], { type: "text/html" })), [report]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return (
    <section aria-label="The answer">
      <iframe title="The report" sandbox="" src={address} />
      <div class="row">
        Save:
        {files
          .filter(([name]) => !name.includes("/"))
          .map(([name, text]) => (
            <button type="button" key={name} onClick={() => download(name, text)}>
              {name}
            </button>
          ))}
      </div>
    </section>
  );
}

export function Ask({
  workspace,
  engine,
}: {
  workspace: Workspace;
  engine: WebAssembly.Module;
}): JSX.Element {
  const [error, attempt] = useAttempt();
  const [running, setRunning] = useState<AbortController | null>(null);
  const [[done, all], setProgress] = useState([0, 0]);
  const [files, setFiles] = useState<[string, string][]>([]);
  const { rules, origin } = workspace;
  const ask = async (form: HTMLFormElement, command: string) => {
    const settings = new FormData(form);
    if (
      command === "compare" &&
      !settings.get("baseline") &&
      origin.preset &&
      rules.text === origin.rules.text
    ) {
      throw new Error(
        "You have changed nothing yet. Change the rules under Edit, or choose other rules to compare with.",
      );
    }
    const stop = new AbortController();
    setRunning(stop);
    setProgress([0, 0]);
    try {
      const job = jobOf(workspace, command, settings);
      setFiles([]);
      setFiles(await playStudy(engine, job, stop.signal, (done, all) => setProgress([done, all])));
    } finally {
      setRunning(null);
    }
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    attempt(() => ask(event.target as HTMLFormElement, event.submitter?.getAttribute("value") ?? "compare"));
  };
  const count = (games: number) => games.toLocaleString("en");
  return (
    <>
      <form class="box" onSubmit={submit}>
        <h2>Ask the bots</h2>
        <p>
          Bots play many games of{" "}
          <b>
            <bdi>{rules.name}</bdi>
          </b>{" "}
          on this device. The report is the one that the command line gives for the same seed.
        </p>
        <div class="fields">
          <label>
            Compare with
            <select name="baseline">
              <option value="">{usualBaseline(workspace) ?? `${origin.rules.name} as it was`}</option>
              {presets()
                .filter((name) => name !== usualBaseline(workspace))
                .map((name) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
            </select>
          </label>
          {Object.entries(FLAGS).map(([name, [label, usual]]) => (
            <label key={name}>
              {label}
              <input name={name} placeholder={usual} autocapitalize="off" spellcheck={false} />
            </label>
          ))}
        </div>
        <div class="row">
          <button type="submit" class="primary" value="compare" disabled={!!running}>
            What did my change do?
          </button>
          <button type="submit" value="cards" disabled={!!running}>
            What does each card do?
          </button>
          {running && (
            <button type="button" onClick={() => running.abort()}>
              Stop
            </button>
          )}
        </div>
        {running && (
          <p>
            <progress max={all || 1} value={done} aria-label="Games played" />{" "}
            {all === 0
              ? "The bots are starting."
              : done < all
                ? `${count(done)} of ${count(all)} games`
                : "The report is being written."}
          </p>
        )}
        <Problem text={error} />
      </form>
      {files.length > 0 && <Results files={files} />}
    </>
  );
}
