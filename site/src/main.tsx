import { render } from "preact";
import { useCallback, useEffect, useMemo, useState } from "preact/hooks";
import { LOGGED_OUT, whoAmI } from "./api";
import { switchLanguage, t } from "./language";
import { loginHref, parse, parseBench } from "./route";
import { TaskPage } from "./task/TaskPage";
import type { Me } from "./types";
import { Header, SwitchLanguage } from "./ui/Header";
import { useListener, useTitle } from "./ui/hooks";
import { Pending } from "./ui/parts";
import { WorkbenchPage } from "./workbench/WorkbenchPage";

function Welcome() {
  useTitle(undefined);
  return (
    <div class="plain-page">
      <img src="/icon.svg" alt="" width={56} height={56} />
      <h1>{t.welcome}</h1>
      <p>{t.welcomeMore}</p>
      <a class="button primary" href={loginHref(location.hash)}>
        {t.logIn}
      </a>
    </div>
  );
}

function Pages() {
  const [me, setMe] = useState<Me | "nobody" | null>(null);
  const [error, setError] = useState<unknown>(null);
  const [hash, setHash] = useState(location.hash);
  const route = useMemo(() => parse(hash), [hash]);
  const identify = useCallback(() => void whoAmI().then(setMe, setError), []);
  useEffect(identify, [identify]);
  const known = me !== null && me !== "nobody";
  useEffect(() => {
    // Without it, the site only does not open offline.
    if (known) navigator.serviceWorker?.register("/worker.js").catch(() => {});
  }, [known]);
  useListener(window, LOGGED_OUT, () => setMe("nobody"));
  useListener(window, "hashchange", () => {
    const next = parse(location.hash);
    // Opening or closing an editor keeps the place in the text.
    if (Boolean(next?.editing) === Boolean(route?.editing) || next?.id !== route?.id)
      scrollTo(0, 0);
    setHash(location.hash);
  });
  if (known) {
    return route ? (
      <TaskPage key={route.id} route={route} />
    ) : (
      <WorkbenchPage me={me} route={parseBench(hash)} />
    );
  }
  return (
    <>
      <Header />
      <main>{me ? <Welcome /> : <Pending of={{ error, reload: identify }} />}</main>
    </>
  );
}

function App() {
  const [locale, setLocale] = useState(t.locale);
  useEffect(() => {
    document.documentElement.lang = locale;
  }, [locale]);
  const change = () => {
    switchLanguage();
    setLocale(t.locale);
  };
  return (
    <SwitchLanguage.Provider value={change}>
      <Pages />
    </SwitchLanguage.Provider>
  );
}

render(<App />, document.getElementById("app") ?? document.body);
