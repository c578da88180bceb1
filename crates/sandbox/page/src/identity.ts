import { useState } from "preact/hooks";

/** The chosen person's name. It lives in the address, so each tab can be someone else. */
export function useIdentity(): [string, (name: string) => void] {
  const [name, setName] = useState(new URLSearchParams(location.search).get("as") ?? "");
  const choose = (chosen: string): void => {
    history.replaceState(null, "", `?${new URLSearchParams({ as: chosen })}`);
    setName(chosen);
  };
  return [name, choose];
}
