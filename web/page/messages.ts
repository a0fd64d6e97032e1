// What the engine sends as JSON. The Rust side is `src/browser/`.

export interface RulesText {
  name: string;
  text: string;
}

/** By seat: a bot as `--bots` names it, or null for a person. */
export type Seating = (string | null)[];

export interface Face {
  card: string;
  color: string;
  color_name: string;
  name: string;
  index: string;
  text: string;
  does: string;
  name_size: number;
}

export interface Sheet {
  title: string;
  sections: {
    heading: string;
    clauses: { topic: string; text: string; is_marked: boolean }[];
    cards: { name: string; count: string; does: string; points: string; is_marked: boolean }[];
  }[];
}

export interface Kit {
  title: string;
  faces: Face[];
  sheet: Sheet;
}

export interface Choice {
  action: string;
  words: string;
  kind: "held" | "card" | "color" | "other";
}

export interface Question {
  words: string;
  choices: Choice[];
  has_called: boolean | null;
}

export interface OwnScene {
  hand: string[];
  notes: string[];
  question: Question | null;
}

export interface Scene {
  position: number;
  stop: "turn" | "move" | "look" | "round" | "end";
  status: string;
  seats: { player: string; cards: number; has_turn: boolean; notes: string[] }[];
  is_forward: boolean;
  top: string;
  color: { color: string; name: string } | null;
  draw_pile: number;
  discards: string[];
  notes: string[];
  /** The latest line first. */
  log: string[];
  viewer: number;
  own: OwnScene | null;
}

export interface Field {
  key: string;
  label: string;
  meaning: string;
  value: string;
  choices: string[];
  range: string | null;
}

export interface CardForm {
  rank: string;
  title: string;
  cards: number;
  is_own: boolean;
  fields: Field[];
}

export interface Form {
  look: Field[];
  options: Field[];
  counters: Field[];
  cards: CardForm[];
}

export interface Reading {
  error: string | null;
  base: string | null;
  form: Form | null;
  sheet: Sheet | null;
  faces: Face[];
  remarks: string[];
}

export interface Recipe {
  chapter: string;
  title: string;
  about: string;
  text: string;
}
