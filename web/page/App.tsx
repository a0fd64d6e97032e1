import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Ask } from "./ask/Ask";
import { Edit } from "./edit/Edit";
import { Problem } from "./parts";
import { Play } from "./play/Play";
import type { Playtest } from "./playtest";
import { Send } from "./Send";
import type { Store } from "./storage";
import { useWorkspace } from "./workspace";

const TABS = ["Play", "Edit", "Ask", "Send"] as const;
const NOT_KEPT =
  "This browser is not saving your work, because its storage is full or switched off. Before you close or reload the page, save your rules under Edit and your games under Send.";

interface Props {
  engine: WebAssembly.Module;
  received: Playtest | null;
  store: Store;
}

export function App({ engine, received, store }: Props): JSX.Element {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Play");
  const [isUnsaved, setUnsaved] = useState(false);
  store.onRefusal = () => setUnsaved(true);
  const workspace = useWorkspace(store, received);
  return (
    <>
      <header>
        <h1>unolab</h1>
        <nav aria-label="Parts of the page">
          {TABS.map((name) => (
            <button
              type="button"
              key={name}
              aria-current={name === tab ? "page" : undefined}
              onClick={() => setTab(name)}
            >
              {name}
            </button>
          ))}
        </nav>
      </header>
      <main>
        <Problem text={isUnsaved ? NOT_KEPT : null} />
        {tab === "Play" && <Play workspace={workspace} isPlaytest={received !== null} />}
        {tab === "Edit" && <Edit workspace={workspace} />}
        {/* A study goes on behind the other tabs. */}
        <div hidden={tab !== "Ask"}>
          <Ask workspace={workspace} engine={engine} />
        </div>
        {tab === "Send" && <Send workspace={workspace} />}
      </main>
      <footer>
        Nothing that you do here leaves this device. UNO is a trademark of Mattel, which is not affiliated
        with unolab. SUPER UNO is by its author on the Tabletop Simulator workshop, and Super Ultra Extreme
        Uno by Nathan Hollows.
      </footer>
    </>
  );
}
