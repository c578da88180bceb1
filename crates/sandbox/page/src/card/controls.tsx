import type { ComponentChildren, TargetedEvent, TargetedSubmitEvent, VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Gesture } from "../api";
import { words } from "../strings";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { CardContext, InForm } from "./context";
import { type Element, spacing } from "./schema";

function changed({ tag, name, behaviors }: Element, entry: object): Gesture {
  const value = behaviors?.find(({ type }) => type === "callback")?.value;
  return { act: "change", action: { tag, name, value, ...entry } };
}

function descendants(element: Element): Element[] {
  const children = [...(element.elements ?? []), ...(element.columns ?? [])];
  return children.flatMap((child) => [child, ...descendants(child)]);
}

export function Form({ form, children }: { form: Element; children: ComponentChildren }): VNode {
  const { trigger } = useContext(CardContext);
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const pressed = event.submitter?.dataset.name;
    const controls = descendants(form);
    const button = controls.find(({ tag, name }) => tag === "button" && name === pressed);
    const values: Record<string, string> = {};
    new FormData(event.currentTarget).forEach((value, name) => {
      // An empty picker submits nothing.
      const typed = controls.some((control) => control.name === name && control.tag === "input");
      if (typed || value !== "") values[name] = String(value);
    });
    if (button) trigger({ act: "press", button, values });
  };
  return (
    <form class="stack" style={{ gap: spacing(form.vertical_spacing) }} onSubmit={submit}>
      <InForm.Provider value={true}>{children}</InForm.Provider>
    </form>
  );
}

export function Button({ button }: { button: Element }): VNode {
  const { busy, trigger } = useContext(CardContext);
  const look = ["button", button.type, button.size, button.width === "fill" && "fill"];
  const classes = look.filter(Boolean).join(" ");
  const submits = button.form_action_type === "submit";
  const url = button.behaviors?.find(({ type }) => type === "open_url")?.default_url;
  const callBack = (): void => {
    if (!submits) trigger({ act: "press", button, values: {} });
  };
  if (url && !button.disabled) {
    return (
      <Link to={url} class={classes} onClick={callBack}>
        {button.text?.content}
      </Link>
    );
  }
  const question = [button.confirm?.title?.content, button.confirm?.text?.content].filter(Boolean);
  return (
    <button
      type={submits ? "submit" : "button"}
      class={classes}
      data-name={button.name}
      disabled={busy || button.disabled}
      onClick={(event) => {
        if (question.length > 0 && !confirm(question.join("\n"))) event.preventDefault();
        else callBack();
      }}
    >
      {button.text?.content}
    </button>
  );
}

type Field = HTMLInputElement | HTMLTextAreaElement;

export function Input({ input }: { input: Element }): VNode {
  const { entered, enter, trigger } = useContext(CardContext);
  const inForm = useContext(InForm);
  const name = input.name ?? input.element_id ?? input.tag;
  const field = {
    name,
    value: entered[name] ?? input.default_value ?? "",
    required: input.required,
    disabled: input.disabled,
    maxLength: input.max_length ?? 1000,
    placeholder: input.placeholder?.content,
    "aria-label": (input.label ?? input.placeholder)?.content,
    onInput: (event: TargetedEvent<Field>): void => enter(name, event.currentTarget.value),
  };
  // Enter must not press whichever of the form's buttons comes first.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (!inForm) trigger(changed(input, { input_value: field.value }));
  };
  return (
    <div class="field">
      {input.label && <span aria-hidden="true">{input.label.content}</span>}
      {input.input_type === "multiline_text" ? (
        <textarea {...field} rows={input.rows ?? 5} />
      ) : (
        <input {...field} autocomplete="off" onKeyDown={onKeyDown} />
      )}
    </div>
  );
}

export function Select({ select }: { select: Element }): VNode {
  const { people, members, entered, enter, trigger } = useContext(CardContext);
  const inForm = useContext(InForm);
  const name = select.name ?? select.element_id ?? select.tag;
  const listed = select.options ?? [];
  const named = people.filter(({ id }) => listed.some(({ value }) => value === id));
  const choices =
    select.tag === "select_person"
      ? (named.length > 0 ? named : members).map(({ id, name }) => ({ value: id, label: name }))
      : listed.map(({ value, text }) => ({ value, label: text?.content }));
  const wanted = entered[name] ?? select.initial_option;
  const chosen = choices.find(({ value, label }) => value === wanted || label === wanted);
  const placeholder = select.placeholder?.content ?? words.choose;
  return (
    <div class="field select">
      <select
        name={name}
        aria-label={placeholder}
        value={chosen?.value ?? ""}
        data-empty={!chosen}
        required={select.required}
        disabled={select.disabled}
        onChange={({ currentTarget: { value } }) => {
          enter(name, value);
          if (!inForm && value) trigger(changed(select, { option: value }));
        }}
      >
        <option value="">{placeholder}</option>
        {choices.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <Icon name="down" />
    </div>
  );
}
