import { render } from "preact";
import { App } from "./App";
import { startEngine } from "./engine";
import { messageOf } from "./hooks";
import { keyOf, receivedPlaytest } from "./playtest";
import { Store } from "./storage";

async function start(root: HTMLElement): Promise<void> {
  try {
    const received = receivedPlaytest();
    const engine = await startEngine();
    root.replaceChildren();
    render(
      <App engine={engine} received={received} store={new Store(received ? keyOf(received) : "own")} />,
      root,
    );
  } catch (error) {
    root.replaceChildren();
    render(
      <p class="loading error" role="alert">
        The page cannot start. {messageOf(error)}
      </p>,
      root,
    );
  }
}

// Another link is another game.
addEventListener("hashchange", () => location.reload());
start(document.getElementById("app") ?? document.body);
