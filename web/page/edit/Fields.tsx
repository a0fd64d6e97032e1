import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { withSetting } from "../engine";
import { useAttempt } from "../hooks";
import type { Field } from "../messages";
import { Problem } from "../parts";
import type { Workspace } from "../workspace";

/** A value that the engine refuses stays in its field, with the reason, and the file keeps the last good one. */
function Input({ workspace, field }: { workspace: Workspace; field: Field }): JSX.Element {
  const [error, attempt] = useAttempt();
  const [typed, setTyped] = useState<string | null>(null);
  const id = useId();
  const change = ({ currentTarget: { value } }: { currentTarget: { value: string } }) => {
    setTyped(value);
    attempt(() => workspace.setRules(withSetting(workspace.rules, field.key, value)));
  };
  const shared = {
    id,
    name: field.key,
    value: typed ?? field.value,
    onInput: change,
    onBlur: () => error || setTyped(null),
    "aria-invalid": error !== null,
    "aria-describedby": `${id}-meaning`,
  };
  return (
    <div class={field.choices.length || field.range ? "field" : "field wide"}>
      <label for={id}>{field.label}</label>
      {field.choices.length ? (
        <select {...shared}>
          {field.choices.map((value) => (
            <option key={value} value={value}>
              {value}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          inputMode={field.range ? "numeric" : "text"}
          spellcheck={false}
          autocapitalize="off"
        />
      )}
      <p class="quiet" id={`${id}-meaning`}>
        {field.meaning}
        {field.range && ` (${field.range})`}.
      </p>
      <Problem text={error && `${error}\nThe rules keep: ${field.value}`} />
    </div>
  );
}

export function Fields({ workspace, fields }: { workspace: Workspace; fields: Field[] }): JSX.Element {
  return (
    <div class="fields">
      {fields.map((field) => (
        <Input key={field.key} workspace={workspace} field={field} />
      ))}
    </div>
  );
}
