// What only the viewer sees: their cards and their choices.

import type { JSX } from "preact";
import type { Choice, Face, OwnScene, Question } from "../messages";
import { Card, cardName } from "../parts";
import type { Controls } from "./useTable";

type Faces = Map<string, Face>;

interface CardProps {
  face: Face;
  choice: Choice;
  hint: string | null;
  onPlay(action: string): void;
}

function LegalCard({ face, choice, hint, onPlay }: CardProps): JSX.Element {
  const isHint = hint === choice.action;
  return (
    <button
      type="button"
      class="legal"
      data-action={choice.action}
      aria-label={choice.words}
      title={choice.words}
      onClick={() => onPlay(choice.action)}
    >
      <span class={isHint ? "tag hinted" : "tag"}>{isHint ? "Hint" : "✓"}</span>
      <Card face={face} />
    </button>
  );
}

export function Hand({
  own,
  faces,
  hint,
  onPlay,
}: { own: OwnScene; faces: Faces } & Pick<CardProps, "hint" | "onPlay">): JSX.Element {
  const item = ([at, card]: [number, string]) => {
    const face = faces.get(card);
    const choice = own.question?.choices.find((it) => it.kind === "held" && it.action === card);
    return (
      face && (
        <li key={`${at} ${card}`}>
          {choice ? (
            <LegalCard face={face} choice={choice} hint={hint} onPlay={onPlay} />
          ) : (
            <Card face={face} />
          )}
        </li>
      )
    );
  };
  return (
    <ul
      class={own.question?.choices.some((it) => it.kind === "held") ? "hand choosing" : "hand"}
      aria-label="Your hand"
    >
      {[...own.hand.entries()].map(item)}
    </ul>
  );
}

interface MoveProps {
  question: Question;
  faces: Faces;
  hint: string | null;
  controls: Controls;
}

/** The choices that are no cards of the hand, the call and the hint. */
export function Move({ question: { choices, has_called }, faces, hint, controls }: MoveProps): JSX.Element {
  const button = (choice: Choice) => {
    const { action, words, kind } = choice;
    const face = faces.get(action);
    if (face)
      return (
        kind === "card" && (
          <LegalCard key={action} face={face} choice={choice} hint={hint} onPlay={controls.play} />
        )
      );
    return (
      <button
        type="button"
        key={action}
        data-action={action}
        class={kind === "color" ? `swatch ${action}` : "primary"}
        onClick={() => controls.play(action)}
      >
        {hint === action && <span class="tag hinted">Hint</span>}
        {kind === "color" && <span class="shape" />} <bdi>{words}</bdi>
      </button>
    );
  };
  return (
    <>
      {choices.map(button)}
      <span class="helpers">
        {has_called !== null && (
          <button
            type="button"
            class="uno"
            aria-pressed={has_called}
            aria-keyshortcuts="U"
            onClick={controls.callUno}
          >
            {has_called ? "UNO is called" : "Call UNO"}
          </button>
        )}
        <button type="button" aria-keyshortcuts="H" onClick={controls.askForHint}>
          Hint
        </button>
      </span>
      <p class="unseen hint" role="status">
        {hint && `A strong bot would choose: ${choices.find((it) => it.action === hint)?.words}`}
      </p>
    </>
  );
}

/** A small card has no room for all its words. */
export function CardTexts({ own, top, faces }: { own: OwnScene; top: string; faces: Faces }): JSX.Element {
  const offered = (own.question?.choices ?? []).map((choice) => choice.action);
  const inSight = [top, ...own.hand, ...offered].flatMap((card) => faces.get(card) ?? []);
  const ranks = new Map(inSight.filter((face) => face.text || face.does).map((face) => [face.name, face]));
  const answers =
    own.question?.choices.filter((choice) => choice.kind === "held" && offered.includes("accept")) ?? [];
  return (
    <ul class="texts">
      {answers.map(({ words }) => (
        <li key={words}>
          <b>As an answer,</b> {words}
        </li>
      ))}
      {own.notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
      {[...ranks.values()].map((face) => (
        <li key={cardName(face)}>
          <b>
            <bdi>{face.name}</bdi>:
          </b>{" "}
          {face.text && <i dir="auto">{face.text}</i>} {face.does}
        </li>
      ))}
      {typeof own.question?.has_called === "boolean" && (
        <li>Press "Call UNO" before you lay a card that leaves you with one, or you will be caught.</li>
      )}
    </ul>
  );
}
