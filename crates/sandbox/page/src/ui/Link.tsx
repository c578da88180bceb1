import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { ROOT } from "../api";

/** Who follows links, the address that the sandbox's own links start with, and how to enter a chat. */
export const Reader = createContext<{
  name: string;
  origin: string;
  enter: (chat: string) => void;
} | null>(null);

const CHAT_LINK = /^https:\/\/applink\.feishu\.cn\/client\/chat\/open\?openChatId=(\w+)$/;

interface Props {
  to: string;
  class?: string;
  onClick?: () => void;
  children: ComponentChildren;
}

/** A link to a web address. Any other kind of address leaves plain text. */
export function Link({ to, children, ...rest }: Props): VNode {
  const reader = useContext(Reader);
  if (!/^https?:\/\//i.test(to) || !URL.canParse(to)) return <span>{children}</span>;
  const chat = CHAT_LINK.exec(to)?.[1];
  if (reader && chat) {
    // The real Feishu does not know the sandbox's chats.
    const enter = (event: Event): void => {
      event.preventDefault();
      rest.onClick?.();
      reader.enter(chat);
    };
    return (
      <a href={location.href} class={rest.class} onClick={enter}>
        {children}
      </a>
    );
  }
  let url = new URL(to);
  if (reader && to.startsWith(`${reader.origin}/`)) {
    url = new URL(ROOT.href + to.slice(reader.origin.length + 1));
    url.searchParams.set("as", reader.name);
  }
  return (
    <a href={url.href} target="_blank" rel="noreferrer" {...rest}>
      {children}
    </a>
  );
}
