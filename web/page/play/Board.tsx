import type { JSX } from "preact";
import type { Face, Scene } from "../messages";
import { Card, cardName } from "../parts";

interface Props {
  title: string;
  scene: Scene;
  faces: Map<string, Face>;
}

/** What everyone at the table sees. */
export function Board({ title, scene, faces }: Props): JSX.Element {
  const top = faces.get(scene.top);
  const discards = scene.discards.flatMap((card) => faces.get(card) ?? []).map(cardName);
  return (
    <section aria-label="The table">
      <h2>
        <bdi>{title}</bdi>
      </h2>
      <ul class="seats">
        {[...scene.seats.entries()].map(([seat, { player, cards, has_turn, notes }]) => (
          <li key={seat} aria-current={has_turn}>
            <b>Seat {seat}</b> <bdi>{scene.own && seat === scene.viewer ? "you" : player}</bdi>
            <span class="count">
              {cards} {cards === 1 ? "card" : "cards"}
            </span>
            {notes.length > 0 && <span class="notes">{notes.join(", ")}</span>}
          </li>
        ))}
      </ul>
      <div class="piles">
        <div class="back">
          <b>{scene.draw_pile}</b> to draw
        </div>
        {top && (
          <div class="top">
            <Card face={top} />
          </div>
        )}
        <div class="facts">
          <p class={`swatch ${scene.color?.color ?? "wild"}`}>
            <span class="shape" /> {scene.color ? <bdi>{scene.color.name}</bdi> : "no color yet"}
          </p>
          <p>{scene.is_forward ? "→ Play goes to higher seats." : "← Play goes to lower seats."}</p>
          {scene.notes.map((note) => (
            <p key={note}>
              <b>{note}</b>
            </p>
          ))}
        </div>
      </div>
      {discards.length > 0 && <p class="discards">The discard pile has {discards.join(", ")}.</p>}
    </section>
  );
}
