import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useStored } from "../hooks";
import type { Face } from "../messages";
import { Problem, RuleSheet } from "../parts";
import type { Store } from "../storage";
import { Board } from "./Board";
import { CardTexts, Hand, Move } from "./Hand";
import { type Controls, type Shown, useTable } from "./useTable";

const PAUSES = { slow: 2000, normal: 1000, fast: 350, instant: 0 };
const ARROWS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };

interface Props {
  store: Store;
  storeKey: string;
  onAgain(): void;
  onLeave(): void;
}

export function Game({ store, storeKey, onAgain, onLeave }: Props): JSX.Element {
  const [pause, setPause] = useStored(store, "pause", PAUSES.normal);
  const [shown, controls, error] = useTable(store, storeKey, pause);
  return (
    <div class="game">
      <div class="felt">
        <Problem text={error} />
        {shown && <Felt shown={shown} controls={controls} onAgain={onAgain} />}
      </div>
      <aside>
        {shown && (
          <section class="box">
            <h2>What has happened</h2>
            <p class="quiet">The latest turn is at the top.</p>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
            <ol class="log" tabIndex={0} aria-label="The log">
              {[...shown.scene.log.entries()].map(([at, line]) => (
                <li key={at}>{line}</li>
              ))}
            </ol>
          </section>
        )}
        {shown && (
          <details class="box">
            <summary>
              <bdi>{shown.kit.sheet.title}</bdi>
            </summary>
            <RuleSheet sheet={shown.kit.sheet} />
          </details>
        )}
        <div class="row">
          <label>
            Speed
            <select value={pause} onChange={(event) => setPause(Number(event.currentTarget.value))}>
              {Object.entries(PAUSES).map(([name, time]) => (
                <option key={name} value={time}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <button type="button" onClick={onLeave}>
            Set up another game
          </button>
        </div>
      </aside>
    </div>
  );
}

function Felt({
  shown,
  controls,
  onAgain,
}: {
  shown: Shown;
  controls: Controls;
  onAgain(): void;
}): JSX.Element {
  const { kit, scene, hint } = shown;
  const { own, stop } = scene;
  const faces = new Map<string, Face>(kit.faces.map((face) => [face.card, face]));
  const area = useRef<HTMLElement>(null);
  const prompt = useRef<HTMLParagraphElement>(null);

  // Each question takes the focus, unless the player is busy elsewhere on the page.
  useLayoutEffect(() => {
    const isElsewhere =
      document.activeElement?.closest("aside") && document.activeElement.matches("select, .log");
    if (stop !== "turn" && !isElsewhere) prompt.current?.focus({ preventScroll: true });
  }, [scene.position, own === null]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // The cards come first, since a player mostly wants one of them.
    const buttons = [".hand button", ".moves button"].flatMap((kind) => [
      ...(area.current?.querySelectorAll<HTMLElement>(kind) ?? []),
    ]);
    const step = ARROWS[event.key];
    if (step) {
      const at = buttons.indexOf(document.activeElement as HTMLElement);
      buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length)?.focus();
      event.preventDefault();
    }
    buttons.find((button) => button.getAttribute("aria-keyshortcuts") === event.key.toUpperCase())?.click();
  };

  const isCovered = (stop === "move" || stop === "look") && !own;
  const words = isCovered
    ? `Pass the device to seat ${scene.viewer}.`
    : (own?.question?.words ?? scene.status);
  return (
    <>
      <Board title={kit.title} scene={scene} faces={faces} />
      <p class="latest" aria-live="polite">
        {scene.log[0]}
      </p>
      <section
        class="own"
        aria-label="Your move"
        ref={area}
        onKeyDown={onKeyDown}
        data-stop={stop}
        data-position={scene.position}
      >
        <p class={`prompt ${stop}`} ref={prompt} tabIndex={-1}>
          {words}
        </p>
        <div class="row moves">
          {isCovered && (
            <button type="button" class="primary" onClick={controls.uncover}>
              I am seat {scene.viewer}. Show my cards
            </button>
          )}
          {own?.question && <Move question={own.question} faces={faces} hint={hint} controls={controls} />}
          {(stop === "round" || (stop === "look" && own)) && (
            <button type="button" class="primary" onClick={controls.goOn}>
              Go on
            </button>
          )}
          {stop === "end" && (
            <button type="button" class="primary" onClick={onAgain}>
              Play again
            </button>
          )}
        </div>
        {own && <Hand own={own} faces={faces} hint={hint} onPlay={controls.play} />}
        {stop === "end" && <p>Your games are kept in this browser. You can download them under Send.</p>}
        {own && <CardTexts own={own} top={scene.top} faces={faces} />}
      </section>
    </>
  );
}
