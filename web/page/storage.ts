// What outlasts a reload. Each game has a key of its own, so that two tabs cannot overwrite each other's.

export interface StoredGame {
  title: string;
  isOver: boolean;
  /** For `Table.restore`. */
  saved: string;
}

const GAME = "game:";

export class Store {
  /** What the browser has refused to keep. */
  private readonly unsaved = new Map<string, string>();
  private readonly prefix: string;
  onRefusal: () => void = () => {};

  constructor(scope: string) {
    this.prefix = `unolab-1:${scope}:`;
  }

  get<T>(key: string): T | null {
    try {
      return JSON.parse(this.unsaved.get(key) ?? localStorage.getItem(this.prefix + key) ?? "null");
    } catch {
      return null;
    }
  }

  set(key: string, value: unknown): void {
    const text = JSON.stringify(value);
    try {
      localStorage.setItem(this.prefix + key, text);
      this.unsaved.delete(key);
    } catch {
      this.unsaved.set(key, text);
      this.onRefusal();
    }
  }

  newGameKey(): string {
    return `${GAME}${Date.now()}-${Math.random().toString(36).slice(2, 8)}`;
  }

  /** The oldest first. */
  games(): [string, StoredGame][] {
    const keys = new Set(this.unsaved.keys());
    try {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      for (const key of own) keys.add(key.slice(this.prefix.length));
    } catch {
      // Where storage is forbidden, the unsaved games are all that there are.
    }
    return [...keys].sort().flatMap((key) => {
      const game = key.startsWith(GAME) && this.get<StoredGame>(key);
      return game ? [[key, game]] : [];
    });
  }

  deleteGames(): void {
    for (const [key] of this.games()) {
      if (!this.unsaved.delete(key) || this.get(key)) localStorage.removeItem(this.prefix + key);
    }
  }
}
