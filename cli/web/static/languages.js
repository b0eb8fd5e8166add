// Lets each player choose the language of their own screen.

import { select } from "./dom.js";
import { remember } from "./settings.js";
import { language, t } from "./text.js";

/** Each language is listed under its own name for itself. */
export function languageChooser() {
  const names = language.codes.map(
    (code) =>
      /** @type {[string, string]} */ ([
        code,
        new Intl.DisplayNames(code, { type: "language" }).of(code) ?? code,
      ]),
  );
  return select(t("Language"), names, language.code, (code) => {
    remember("language", code);
    location.reload();
  });
}
