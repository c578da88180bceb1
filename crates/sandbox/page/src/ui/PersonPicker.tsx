import type { VNode } from "preact";
import type { Person } from "../api";
import { Avatar } from "./Avatar";
import { Icon } from "./Icon";

interface Props {
  label: string;
  me: Person;
  people: Person[];
  onPick: (name: string) => void;
}

export function PersonPicker({ label, me, people, onPick }: Props): VNode {
  return (
    <div class="picker">
      <Avatar name={me.name} />
      <span aria-hidden="true">
        <small>{label}</small>
        <b>{me.name}</b>
      </span>
      <Icon name="down" />
      <select aria-label={label} value={me.name} onChange={(e) => onPick(e.currentTarget.value)}>
        {people.map(({ id, name }) => (
          <option key={id} value={name}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
