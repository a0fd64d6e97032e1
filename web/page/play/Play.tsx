import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Table } from "../../generated/engine";
import { useAttempt, useStored } from "../hooks";
import type { Kit } from "../messages";
import { Problem } from "../parts";
import { RulesPicker } from "../RulesPicker";
import type { StoredGame } from "../storage";
import type { Workspace } from "../workspace";
import { Game } from "./Game";
import { Seats } from "./Seats";

function seedOf(text: string): number {
  if (!text.trim()) return Math.floor(Math.random() * 1e9);
  if (!/^\d{1,9}$/.test(text.trim()))
    throw new Error("The seed must be a whole number of up to nine digits, or empty.");
  return Number(text);
}

/** The game under way, or the choices for a new one. */
export function Play({ workspace, isPlaytest }: { workspace: Workspace; isPlaytest: boolean }): JSX.Element {
  const { store, rules, seating } = workspace;
  const [error, attempt] = useAttempt();
  const [current, setCurrent] = useStored(store, "current", "");
  const [isWelcomed, setWelcomed] = useStored(store, "welcomed", false);
  const [seed, setSeed] = useState("");
  const start = (seed: string) =>
    attempt(() => {
      setCurrent("");
      const table = new Table(JSON.stringify(rules), JSON.stringify(seating), seedOf(seed));
      const [key, { title }]: [string, Kit] = [store.newGameKey(), JSON.parse(table.kit())];
      store.set(key, { title, isOver: false, saved: table.saved() } satisfies StoredGame);
      table.free();
      setCurrent(key);
    });
  useLayoutEffect(() => {
    if (isPlaytest && store.games().length === 0) start("");
  }, []);
  const game = current && store.get<StoredGame>(current);
  if (game) {
    return (
      <>
        {isPlaytest && !isWelcomed && (
          <p class="box row">
            <span>
              Thank you for testing this game. Its rules are under "How to play". When you are done, download
              your games under Send, and return that file to whoever sent you this one.
            </span>
            <button type="button" onClick={() => setWelcomed(true)}>
              Hide this
            </button>
          </p>
        )}
        <Game
          key={current}
          storeKey={current}
          store={store}
          onAgain={() => start("")}
          onLeave={() => setCurrent("")}
        />
      </>
    );
  }

  const unfinished = [...store.games().entries()].filter(([, [, game]]) => !game.isOver);
  const submit = (event: Event) => {
    event.preventDefault();
    start(seed);
  };
  return (
    <div class="narrow">
      <form class="box" onSubmit={submit}>
        <h2>A new game</h2>
        <p>Play against bots, or give several seats to people and pass this device around.</p>
        <RulesPicker workspace={workspace} />
        <Seats workspace={workspace} />
        <div class="row">
          <button type="submit" class="primary">
            Deal
          </button>
          <label>
            Seed, to repeat a deal
            <input
              inputMode="numeric"
              placeholder="a new one"
              value={seed}
              onInput={(event) => setSeed(event.currentTarget.value)}
            />
          </label>
        </div>
        <Problem text={error} />
      </form>
      {unfinished.length > 0 && (
        <section class="box">
          <h2>Unfinished games</h2>
          <div class="row">
            {unfinished.reverse().map(([number, [key, { title }]]) => (
              <button type="button" key={key} onClick={() => setCurrent(key)}>
                Go on with game {number + 1}: <bdi>{title}</bdi>
              </button>
            ))}
          </div>
        </section>
      )}
    </div>
  );
}
