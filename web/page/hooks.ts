import { useState } from "preact/hooks";
import type { Store } from "./storage";

/** Like `useState`, for a value that outlasts a reload. */
export function useStored<T>(store: Store, key: string, first: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => store.get<T>(key) ?? first);
  const change = (changed: T) => {
    store.set(key, changed);
    setValue(changed);
  };
  return [value, change];
}

export function messageOf(error: unknown): string {
  if (error instanceof WebAssembly.RuntimeError)
    return `The engine has stopped (${error.message}). Reload the page.`;
  return error instanceof Error ? error.message : String(error);
}

/** The error of the last attempt, and a function that makes one. */
export function useAttempt(): [string | null, (work: () => unknown) => Promise<void>] {
  const [error, setError] = useState<string | null>(null);
  const attempt = async (work: () => unknown) => {
    try {
      setError(null);
      await work();
    } catch (failure) {
      setError(messageOf(failure));
    }
  };
  return [error, attempt];
}
