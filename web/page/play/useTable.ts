// Runs one stored game: it saves each change, lets the bots' turns pass, and times the people's moves.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Table } from "../../generated/engine";
import { messageOf } from "../hooks";
import type { Kit, Scene } from "../messages";
import type { Store, StoredGame } from "../storage";

export interface Controls {
  play(action: string): void;
  goOn(): void;
  callUno(): void;
  askForHint(): void;
  /** The viewer has the device. */
  uncover(): void;
}

export interface Shown {
  kit: Kit;
  scene: Scene;
  hint: string | null;
}

export function useTable(store: Store, key: string, pause: number): [Shown | null, Controls, string | null] {
  const [shown, setShown] = useState<Shown | null>(null);
  const [error, setError] = useState<string | null>(null);
  const game = useRef<{ table: Table; kit: Kit; ready?: number; position?: number; askedAt: number }>(null);

  /** A change may return a hint. */
  const update = (change: (table: Table) => unknown) => {
    try {
      game.current ??= open(store.get<StoredGame>(key)?.saved ?? "");
      const { table, kit } = game.current;
      const hint = change(table);
      const scene: Scene = JSON.parse(table.scene(game.current.ready));
      store.set(key, {
        title: kit.title,
        isOver: scene.stop === "end",
        saved: table.saved(),
      } satisfies StoredGame);
      if (scene.own && scene.position !== game.current.position) {
        Object.assign(game.current, { position: scene.position, askedAt: performance.now() });
      }
      setShown({ kit, scene, hint: typeof hint === "string" ? hint : null });
      setError(null);
    } catch (failure) {
      setError(messageOf(failure));
    }
  };
  const controls: Controls = {
    play: (action) =>
      update((table) => table.play(action, (performance.now() - (game.current?.askedAt ?? 0)) / 1000)),
    goOn: () => update((table) => table.goOn()),
    callUno: () => update((table) => table.callUno()),
    askForHint: () => update((table) => table.hint()),
    uncover: () => update(() => game.current && Object.assign(game.current, { ready: shown?.scene.viewer })),
  };

  useLayoutEffect(() => {
    update(() => {});
    return () => game.current?.table.free();
  }, []);
  useEffect(() => {
    if (shown?.scene.stop !== "turn") return;
    const timer = setTimeout(controls.goOn, pause);
    return () => clearTimeout(timer);
  }, [shown, pause]);
  return [shown, controls, error];
}

function open(saved: string): { table: Table; kit: Kit; askedAt: number } {
  const table = Table.restore(saved);
  return { table, kit: JSON.parse(table.kit()), askedAt: 0 };
}
