import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { recipes, withCard, withoutCard, withRecipe } from "../engine";
import { useAttempt } from "../hooks";
import type { CardForm, Form } from "../messages";
import { Card, Problem } from "../parts";
import type { Workspace } from "../workspace";
import { Fields } from "./Fields";

function AddCard({ workspace: { rules, setRules } }: { workspace: Workspace }): JSX.Element {
  const [error, attempt] = useAttempt();
  const all = useMemo(recipes, []);
  const [title, setTitle] = useState(all[0]?.title);
  const [name, setName] = useState("");
  const recipe = all.find((it) => it.title === title);
  const addBlank = (event: Event) => {
    event.preventDefault();
    attempt(() => {
      setRules(withCard(rules, name));
      setName("");
    });
  };
  return (
    <>
      <div class="row">
        <label>
          From the cookbook
          <select value={title} onChange={(event) => setTitle(event.currentTarget.value)}>
            {[...new Set(all.map((it) => it.chapter))].map((chapter) => (
              <optgroup key={chapter} label={chapter}>
                {all
                  .filter((it) => it.chapter === chapter)
                  .map((it) => (
                    <option key={it.title} value={it.title}>
                      {it.title}
                    </option>
                  ))}
              </optgroup>
            ))}
          </select>
        </label>
        <button type="button" onClick={() => attempt(() => setRules(withRecipe(rules, recipe?.text ?? "")))}>
          Add it
        </button>
      </div>
      <p class="quiet">{recipe?.about}</p>
      <form class="row" onSubmit={addBlank}>
        <label>
          A card of your own
          <input
            placeholder="its plain name"
            autocapitalize="off"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <button type="submit">Add a blank card</button>
      </form>
      <Problem text={error} />
    </>
  );
}

function Rank({
  workspace,
  card,
  isNew,
}: {
  workspace: Workspace;
  card: CardForm;
  isNew: boolean;
}): JSX.Element {
  const [error, attempt] = useAttempt();
  const [isOpen, setOpen] = useState(isNew);
  const face = workspace.reading.faces.find((it) => it.name === card.title);
  const remove = () => workspace.setRules(withoutCard(workspace.rules, card.rank));
  return (
    <details class="rank" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <bdi>{card.title}</bdi> <span class="quiet">{card.cards} in the deck</span>
      </summary>
      {isOpen && (
        <>
          <div class="preview">
            {face && <Card face={face} />}
            <p>{face?.does}</p>
          </div>
          <Fields workspace={workspace} fields={card.fields} />
          {card.is_own && (
            <button type="button" onClick={() => attempt(remove)}>
              Remove this card
            </button>
          )}
          <Problem text={error} />
        </>
      )}
    </details>
  );
}

/** The newest card comes first, so that it appears where it was added. */
export function Cards({ workspace, form }: { workspace: Workspace; form: Form }): JSX.Element {
  const [ranksAtFirst] = useState(form.cards.map((card) => card.rank));
  return (
    <>
      <AddCard workspace={workspace} />
      {form.cards.toReversed().map((card) => (
        <Rank key={card.rank} workspace={workspace} card={card} isNew={!ranksAtFirst.includes(card.rank)} />
      ))}
    </>
  );
}
