import type { JSX } from "preact";
import crazyEights from "../../rules/crazy-eights.toml";
import mauMau from "../../rules/mau-mau.toml";
import sevenZero from "../../rules/seven-zero.toml";
import starfall from "../../rules/starfall.toml";
import weather from "../../rules/weather.toml";
import { presets, textOf } from "./engine";
import { bytesOf, stemOf } from "./files";
import { useAttempt } from "./hooks";
import { OpenButton, Problem } from "./parts";
import { type Origin, ofPreset, type Workspace } from "./workspace";

const EXAMPLES = {
  starfall,
  weather,
  "seven-zero": sevenZero,
  "crazy-eights": crazyEights,
  "mau-mau": mauMau,
};

/** Chooses the rules to start from: a preset, an example or a file. */
export function RulesPicker({ workspace }: { workspace: Workspace }): JSX.Element {
  const [error, attempt] = useAttempt();
  const { rules, origin } = workspace;
  const examples = Object.entries(EXAMPLES).map(([name, text]) => ({
    rules: { name: `${name}.toml`, text },
    preset: null,
  }));
  const all: Origin[] = [...presets().map(ofPreset), ...examples];
  const chosen = all.find((it) => it.rules.text === rules.text);
  const replaceBy = (other: Origin | undefined) => {
    const mayGo =
      rules.text === origin.rules.text ||
      confirm("Replace the rules that you have changed? To keep them, cancel and save them under Edit.");
    if (other && mayGo) workspace.startFrom(other);
  };
  const choose = (list: HTMLSelectElement) => {
    const other = all.find((it) => stemOf(it.rules.name) === list.value);
    list.value = chosen ? stemOf(chosen.rules.name) : "";
    replaceBy(other);
  };
  const open = async ([file]: File[]) => {
    if (!file) return;
    const name = `${stemOf(file.name)}.toml`;
    if (/\.html?$/i.test(file.name))
      throw new Error(`${file.name} is a web page. Open it in the browser, and save its rules under Edit.`);
    replaceBy({ rules: { name, text: textOf(name, await bytesOf(file)) }, preset: null });
  };
  return (
    <>
      <div class="row">
        <label>
          Rules
          <select
            value={chosen ? stemOf(chosen.rules.name) : ""}
            onChange={(event) => choose(event.currentTarget)}
          >
            {!chosen && (
              <option value="">
                {rules.name}
                {rules.text === origin.rules.text ? "" : " (changed)"}
              </option>
            )}
            {all.map(({ rules }) => (
              <option key={rules.name} value={stemOf(rules.name)}>
                {stemOf(rules.name)}
              </option>
            ))}
          </select>
        </label>
        <OpenButton onOpen={(files) => attempt(() => open(files))}>Open a rules file</OpenButton>
      </div>
      <Problem text={error} />
    </>
  );
}
