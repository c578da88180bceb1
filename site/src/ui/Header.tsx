import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { t } from "../language";

export const SwitchLanguage = createContext<() => void>(() => {});

export function Header({ title, children }: { title?: string; children?: ComponentChildren }) {
  const switchLanguage = useContext(SwitchLanguage);
  return (
    <header class="top">
      <a class="brand" href="#/" aria-label={`LarkPilot ${t.workbench}`}>
        <img src="/icon.svg" alt="" width={24} height={24} />
        <span class={title && "wide-only"}>LarkPilot</span>
      </a>
      <span class="crumb">{title}</span>
      {children}
      <button type="button" class="link quiet" onClick={switchLanguage}>
        {t.otherLanguage}
      </button>
    </header>
  );
}
