import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { printableCards, printableSheet } from "../engine";
import { download, stemOf } from "../files";
import { useAttempt } from "../hooks";
import { Problem, RuleSheet } from "../parts";
import { RulesPicker } from "../RulesPicker";
import type { Workspace } from "../workspace";
import { Cards } from "./Cards";
import { Fields } from "./Fields";

const VIEWS = ["Cards", "Options", "Names", "TOML"] as const;

/** The rules file, as a form or as text, beside its reading in English. */
export function Edit({ workspace }: { workspace: Workspace }): JSX.Element {
  const { rules, reading } = workspace;
  const { form, sheet } = reading;
  const [chosenView, setView] = useState<(typeof VIEWS)[number]>(form ? "Cards" : "TOML");
  const [error, attempt] = useAttempt();
  const view = form ? chosenView : "TOML";
  const stem = stemOf(rules.name);
  const type = (text: string) => {
    setView("TOML");
    workspace.setRules({ ...rules, text });
  };
  return (
    <div class="editor">
      <section class="box">
        <h2>Your rules</h2>
        <RulesPicker workspace={workspace} />
        <div class="row">
          <button type="button" class="primary" onClick={() => download(rules.name, rules.text)}>
            Save the rules file
          </button>
          <button
            type="button"
            onClick={() => attempt(() => download(`${stem}-sheet.html`, printableSheet(rules)))}
          >
            Save the sheet
          </button>
          <button
            type="button"
            onClick={() => attempt(() => download(`${stem}-cards.html`, printableCards(rules)))}
          >
            Save cards to print
          </button>
        </div>
        <Problem text={reading.error && error} />
        <nav aria-label="Views of the rules">
          {VIEWS.map((name) => (
            <button
              type="button"
              key={name}
              disabled={!form && name !== "TOML"}
              aria-current={name === view ? "page" : undefined}
              onClick={() => setView(name)}
            >
              {name}
            </button>
          ))}
        </nav>
        {view === "TOML" && (
          <textarea
            aria-label="The rules file"
            rows={16}
            spellcheck={false}
            autocapitalize="off"
            value={rules.text}
            onInput={(event) => type(event.currentTarget.value)}
          />
        )}
        <div key={workspace.origin.rules.text}>
          {form && view === "Cards" && <Cards workspace={workspace} form={form} />}
          {form && view === "Options" && (
            <Fields workspace={workspace} fields={[...form.options, ...form.counters]} />
          )}
          {form && view === "Names" && <Fields workspace={workspace} fields={form.look} />}
        </div>
        <div class="verdict">
          <Problem text={reading.error} />
          {reading.remarks.map((remark) => (
            <p class="remark" key={remark}>
              {remark}
            </p>
          ))}
        </div>
      </section>
      <section class="box reading" aria-label="The rules in English">
        <h2>
          <bdi>{sheet?.title ?? "The rules in English"}</bdi>
        </h2>
        <p class="quiet">
          {sheet ? "What you have changed is marked." : "They will be shown here once the error is mended."}
        </p>
        {sheet && <RuleSheet sheet={sheet} />}
      </section>
    </div>
  );
}
