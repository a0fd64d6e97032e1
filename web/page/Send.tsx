import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { recordOf, Table } from "../generated/engine";
import { download, stemOf } from "./files";
import { useAttempt } from "./hooks";
import { Problem } from "./parts";
import { Seats } from "./play/Seats";
import { type Playtest, playtestLink, playtestPage } from "./playtest";
import type { Workspace } from "./workspace";

/** Throws unless a tester could start the game. It holds only the files of the bots that play. */
function playtestOf({ rules, seating, files }: Workspace): Playtest {
  const table = new Table(JSON.stringify(rules), JSON.stringify(seating), 0);
  const needed = table.files();
  table.free();
  return {
    rules,
    seating,
    files: Object.fromEntries(Object.entries(files).filter(([name]) => needed.includes(name))),
  };
}

function ToTesters({ workspace }: { workspace: Workspace }): JSX.Element {
  const [error, attempt] = useAttempt();
  const [link, setLink] = useState<{ text: string; seating: unknown } | null>(null);
  const makeFile = () =>
    download(`${stemOf(workspace.rules.name)}-playtest.html`, playtestPage(playtestOf(workspace)));
  const makeLink = () => setLink({ text: playtestLink(playtestOf(workspace)), seating: workspace.seating });
  return (
    <section class="box">
      <h2>Send the game to testers</h2>
      <p>
        A playtest file is a copy of this page that opens straight into{" "}
        <b>
          <bdi>{workspace.rules.name}</bdi>
        </b>
        , with the seats below. It holds the whole text of your rules file, comments included, and none of
        your games.
      </p>
      <Seats workspace={workspace} />
      <div class="row">
        <button type="button" class="primary" onClick={() => attempt(makeFile)}>
          Make a playtest file
        </button>
        {location.protocol.startsWith("http") && (
          <button type="button" onClick={() => attempt(makeLink)}>
            Make a link
          </button>
        )}
      </div>
      {link?.seating === workspace.seating && (
        <label>
          Copy this link
          <input readOnly value={link.text} onFocus={(event) => event.currentTarget.select()} />
        </label>
      )}
      <Problem text={error} />
    </section>
  );
}

function ToDesigner({ workspace: { store, rules } }: { workspace: Workspace }): JSX.Element {
  const [error, attempt] = useAttempt();
  const [games, setGames] = useState(() => store.games());
  const finished = games.filter(([, game]) => game.isOver).length;
  const save = () =>
    download(
      `${stemOf(rules.name)}-games.jsonl`,
      store
        .games()
        .map(([, game]) => recordOf(game.saved))
        .join(""),
    );
  const forget = () => {
    if (confirm("Delete all these games from this browser? Those that you have not downloaded will be lost."))
      store.deleteGames();
    setGames(store.games());
  };
  return (
    <section class="box">
      <h2>Send your games to the designer</h2>
      <p>
        This browser holds {games.length} {games.length === 1 ? "game" : "games"}, of which you have finished{" "}
        {finished}. The file has their cards and moves, the seats that were people, and the seconds that each
        of their moves took. It has nothing else about you.
      </p>
      <div class="row">
        <button type="button" class="primary" disabled={!games.length} onClick={() => attempt(save)}>
          Download my games
        </button>
        <button type="button" disabled={!games.length} onClick={() => attempt(forget)}>
          Delete my games
        </button>
      </div>
      <Problem text={error} />
    </section>
  );
}

export function Send({ workspace }: { workspace: Workspace }): JSX.Element {
  return (
    <div class="narrow">
      <ToDesigner workspace={workspace} />
      <ToTesters workspace={workspace} />
    </div>
  );
}
