// The rules, seats and files that all tabs share.

import { useMemo } from "preact/hooks";
import { handOver } from "../generated/engine";
import { read } from "./engine";
import { fromBase64 } from "./files";
import { useStored } from "./hooks";
import type { Reading, RulesText, Seating } from "./messages";
import type { Playtest } from "./playtest";
import type { Store } from "./storage";

/** The rules that an edit began with. */
export interface Origin {
  rules: RulesText;
  preset: string | null;
}

export interface Workspace extends Playtest {
  origin: Origin;
  reading: Reading;
  store: Store;
  startFrom(origin: Origin): void;
  setRules(rules: RulesText): void;
  setSeating(seating: Seating): void;
  setFiles(files: Playtest["files"]): void;
}

export function ofPreset(preset: string): Origin {
  return { rules: { name: `${preset}.toml`, text: `base = "${preset}"\n` }, preset };
}

export function useWorkspace(store: Store, received: Playtest | null): Workspace {
  const first = received ? { rules: received.rules, preset: null } : ofPreset("classic");
  const [draft, setDraft] = useStored(store, "rules", { origin: first, rules: first.rules });
  const [seating, setSeating] = useStored(
    store,
    "seating",
    received?.seating ?? [null, "casual", "greedy", "network"],
  );
  const [ownFiles, setFiles] = useStored<Playtest["files"] | null>(store, "files", null);
  const files = useMemo(() => {
    const files = ownFiles ?? received?.files ?? {};
    for (const [name, bytes] of Object.entries(files)) handOver(name, fromBase64(bytes));
    return files;
  }, [ownFiles, received]);
  const reading = useMemo(
    () => read(draft.rules, draft.origin.rules, seating.length),
    [draft, seating.length],
  );
  const { origin } = draft;
  // A changed preset must not pass for the preset.
  const nameFor = ({ text }: RulesText) =>
    origin.preset && text !== origin.rules.text ? "mine.toml" : origin.rules.name;
  return {
    ...draft,
    seating,
    files,
    reading,
    store,
    startFrom: (origin) => setDraft({ origin, rules: origin.rules }),
    setRules: (rules) => setDraft({ origin, rules: { name: nameFor(rules), text: rules.text } }),
    setSeating,
    setFiles,
  };
}
