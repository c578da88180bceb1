import { createContext } from "preact";
import type { Gesture, Person } from "../api";

/** What a card's components need from the card around them. */
export interface CardState {
  /** Everyone whose id may appear in the card. */
  people: Person[];
  members: Person[];
  /** What was typed or picked, by control name. It outlives redraws of the card. */
  entered: Record<string, string>;
  enter: (name: string, value: string) => void;
  busy: boolean;
  trigger: (gesture: Gesture) => void;
}

export const CardContext = createContext<CardState>({
  people: [],
  members: [],
  entered: {},
  enter: () => {},
  busy: false,
  trigger: () => {},
});

export const InForm = createContext(false);
