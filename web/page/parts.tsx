// Small pieces that several tabs show.

import type { ComponentChildren, JSX } from "preact";
import type { Face, Sheet } from "./messages";

export function Problem({ text }: { text: string | null }): JSX.Element | null {
  return text ? (
    <p class={text.includes("^") ? "error pointing" : "error"} role="alert">
      {text}
    </p>
  ) : null;
}

export function cardName(face: Face): string {
  return face.color === "wild" ? face.name : `${face.color_name} ${face.name}`;
}

/** The printed cards have the same markup and style. */
export function Card({ face }: { face: Face }): JSX.Element {
  return (
    <span
      class={`card ${face.color}`}
      role="img"
      aria-label={cardName(face)}
      style={{ "--name-size": face.name_size }}
    >
      <span class="face">
        <span class="corner">
          <span class="shape" />
          <bdi>{face.index}</bdi>
        </span>
        <span class="panel">
          <bdi class="name">{face.name}</bdi>
          {(face.text || face.does) && (
            <span class="words">
              {face.text && <i dir="auto">{face.text}</i>}
              {face.does}
            </span>
          )}
        </span>
        <bdi class="color-name">{face.color_name}</bdi>
      </span>
    </span>
  );
}

export function RuleSheet({ sheet }: { sheet: Sheet }): JSX.Element {
  const marked = (isMarked: boolean, text: string) => (isMarked ? <mark>{text}</mark> : text);
  return (
    <div class="sheet">
      {sheet.sections.map(({ heading, clauses, cards }) => (
        <section key={heading}>
          <h3>{heading}</h3>
          <ul>
            {clauses.map(({ topic, text, is_marked }) => (
              <li key={topic + text}>{marked(is_marked, text)}</li>
            ))}
            {cards.map(({ name, count, does, points, is_marked }) => (
              <li key={name}>
                <b>
                  <bdi>{name}</bdi>
                </b>{" "}
                <span class="quiet">
                  ({count}; scores {points})
                </span>{" "}
                {marked(is_marked, does)}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}

interface OpenProps {
  children: ComponentChildren;
  multiple?: boolean;
  onOpen(files: File[]): void;
}

export function OpenButton({ children, multiple, onOpen }: OpenProps): JSX.Element {
  const open = (input: HTMLInputElement) => {
    const files = [...(input.files ?? [])];
    // Or the same file could not be opened again.
    input.value = "";
    onOpen(files);
  };
  return (
    <label class="button">
      {children}
      <input type="file" class="unseen" multiple={multiple} onChange={(event) => open(event.currentTarget)} />
    </label>
  );
}
