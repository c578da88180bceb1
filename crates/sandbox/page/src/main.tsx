import { render } from "preact";
import { ROOT } from "./api";
import { App } from "./chat/App";
import { Viewer } from "./document/Viewer";
import { language } from "./strings";

const [kind, token] = location.pathname.slice(ROOT.pathname.length).split("/");

document.documentElement.lang = language;
render(kind !== "chat" && token ? <Viewer token={token} /> : <App />, document.body);
