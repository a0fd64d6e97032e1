import type { JSX } from "preact";
import { bytesOf, stemOf, toBase64 } from "../files";
import { useAttempt } from "../hooks";
import { OpenButton, Problem } from "../parts";
import type { Workspace } from "../workspace";

const BOTS: Record<string, string> = {
  random: "random: any card",
  casual: "casual: a relaxed player",
  greedy: "greedy: a careful player",
  network: "network: a strong player",
  mcts: "mcts: a very strong player",
};
const SIZES = [2, 3, 4, 5, 6, 7, 8, 9, 10];

/** Chooses who sits where. */
export function Seats({ workspace }: { workspace: Workspace }): JSX.Element {
  const [error, attempt] = useAttempt();
  const { seating, files, setSeating } = workspace;
  const strategies = Object.keys(files).filter((name) => name.endsWith(".toml"));
  const bots = new Set([...Object.keys(BOTS), ...strategies, ...seating.flatMap((bot) => bot ?? [])]);
  const resize = (size: number) =>
    setSeating(
      Array.from({ length: size }, (_, seat) => (seat < seating.length ? (seating[seat] ?? null) : "greedy")),
    );
  const open = async (opened: File[]) => {
    // A strategy file names its network, which must therefore keep its name.
    const nameOf = ({ name }: File) => (name.endsWith(".network") ? name : `${stemOf(name)}.toml`);
    const read = opened.map(async (file) => [nameOf(file), toBase64(await bytesOf(file))]);
    workspace.setFiles({ ...files, ...Object.fromEntries(await Promise.all(read)) });
  };
  return (
    <>
      <div class="row">
        <label>
          Seats
          <select value={seating.length} onChange={(event) => resize(Number(event.currentTarget.value))}>
            {SIZES.map((size) => (
              <option key={size} value={size}>
                {size}
              </option>
            ))}
          </select>
        </label>
        <OpenButton multiple onOpen={(opened) => attempt(() => open(opened))}>
          Open a bot's files
        </OpenButton>
      </div>
      {Object.keys(files).length > 0 && (
        <p class="quiet">
          The open files are {Object.keys(files).join(", ")}. You can choose their bots below.
        </p>
      )}
      <div class="fields">
        {[...seating.entries()].map(([seat, bot]) => (
          <label key={seat}>
            Seat {seat}
            <select
              value={bot ?? ""}
              onChange={(event) => setSeating(seating.with(seat, event.currentTarget.value || null))}
            >
              <option value="">a person</option>
              {[...bots].map((name) => (
                <option key={name} value={name}>
                  {Object.hasOwn(BOTS, name) ? BOTS[name] : name}
                </option>
              ))}
            </select>
          </label>
        ))}
      </div>
      <Problem text={error} />
    </>
  );
}
