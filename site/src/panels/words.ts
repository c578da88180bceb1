import { t } from "../language";
import { enPanels } from "../strings/panels.en";
import { zhPanels } from "../strings/panels.zh";

/** The panels' strings. They are kept out of `t`, so that only the panels' script holds them. */
export const words = (): typeof zhPanels => (t.locale === "en" ? enPanels : zhPanels);
