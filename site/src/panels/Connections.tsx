import { useState } from "preact/hooks";
import { post, remove, send } from "../api";
import { moment } from "../language";
import { benchHref, loginHref } from "../route";
import type { Answer, Body, McpToken } from "../types";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/parts";
import { address, useView, type View } from "./hooks";
import { Card, Loaded, Outcome, Remove, Wording } from "./parts";
import { words } from "./words";

type ConnectionsView = Answer<"/api/connections">;

interface Props {
  view: View<ConnectionsView>;
  data: ConnectionsView;
}

function Mailbox({ view, data: { has_mail, mailbox } }: Props) {
  const w = words().connections;
  const [typed, setTyped] = useState<string>();
  const [password, setPassword] = useState("");
  const [saved, setSaved] = useState(false);
  const { busy, problem, run } = useAction();
  const account = typed ?? mailbox ?? "";
  const change = (request: () => Promise<unknown>, saves: boolean) =>
    run(async () => {
      setSaved(false);
      await request();
      setPassword("");
      await view.refresh();
      setTyped(undefined);
      setSaved(saves);
    });
  const save = (event: Event) => {
    event.preventDefault();
    change(
      () =>
        post(address("mailbox"), {
          address: account.trim(),
          password,
        } satisfies Body<"/api/mailbox">),
      true,
    );
  };
  const drop = () => change(() => remove(address("mailbox")), false);
  return (
    <Card title={w.mailbox} beside={mailbox && <span class="tag current">{w.saved}</span>}>
      {mailbox && (
        <div class="row spread wrap">
          <b>{mailbox}</b>
          <Remove of={mailbox} label={w.unbind} busy={busy} onRemove={drop} />
        </div>
      )}
      {has_mail ? (
        <form class="stack" aria-label={w.mailbox} onSubmit={save}>
          <label class="field">
            <span class="meta">{w.address}</span>
            <input
              type="email"
              required
              autocomplete="off"
              value={account}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          </label>
          <label class="field">
            <span class="meta">{w.password}</span>
            <input
              type="password"
              required
              autocomplete="off"
              value={password}
              onInput={(event) => setPassword(event.currentTarget.value)}
            />
          </label>
          <p class="meta">{w.passwordMore}</p>
          <button type="submit" class="button primary main last" disabled={busy}>
            {mailbox ? w.rebind : w.bind}
          </button>
        </form>
      ) : (
        <p class="meta">{w.noMail}</p>
      )}
      <Outcome problem={problem} notice={saved ? w.trying : ""} />
    </Card>
  );
}

function Mcp({ view, data: { mcp_url, mcp_token_at } }: Props) {
  const w = words().connections;
  const [token, setToken] = useState("");
  const { busy, problem, run } = useAction();
  const make = () =>
    run(async () => {
      setToken((await send<McpToken>("POST", address("mcp-token"), {})).token);
      await view.refresh();
    });
  const revoke = () =>
    run(async () => {
      await remove(address("mcp-token"));
      setToken("");
      await view.refresh();
    });
  const shown = token || "TOKEN";
  return (
    <Card
      title="MCP"
      beside={mcp_token_at !== null && <span class="meta">{w.madeAt(moment(mcp_token_at))}</span>}
    >
      <p>{w.mcp}</p>
      {token && (
        <ul class="wordings literal fresh" aria-live="polite">
          <Wording key={token} label={w.once} text={token} />
        </ul>
      )}
      <div class="row spread wrap">
        <button
          type="button"
          class={mcp_token_at === null ? "button primary" : "button"}
          disabled={busy}
          onClick={make}
        >
          {mcp_token_at === null ? w.make : w.remake}
        </button>
        {mcp_token_at !== null && (
          <Remove of={w.token} label={w.revoke} busy={busy} onRemove={revoke} />
        )}
      </div>
      <p class="meta">{w.endsLast}</p>
      <Problem text={problem} />
      <h3>{w.http}</h3>
      <ul class="wordings literal">
        <Wording label={w.url} text={mcp_url} />
        <Wording label={w.header} text={`Authorization: Bearer ${shown}`} />
      </ul>
      <h3>{w.stdio}</h3>
      <ul class="wordings literal">
        <Wording label={w.command} text={`larkpilot mcp --site-url ${new URL(mcp_url).origin}`} />
        <Wording label={w.variable} text={`LARKPILOT_MCP_TOKEN=${shown}`} />
      </ul>
    </Card>
  );
}

export function Connections() {
  const w = words().connections;
  const view = useView<ConnectionsView>("connections");
  return (
    <Loaded of={view}>
      {(data) => (
        <>
          <div class="stack">
            <Mailbox view={view} data={data} />
            <Mcp view={view} data={data} />
          </div>
          <Card title={w.feishu}>
            <p>{w.feishuMore}</p>
            <a class="button" href={loginHref(benchHref("connections"))}>
              {w.logInAgain}
            </a>
          </Card>
        </>
      )}
    </Loaded>
  );
}
