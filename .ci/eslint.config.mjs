// Holds scripts and styles to the browsers that Parlor supports. Newer built-in
// functions are caught by tsc, whose library is ES2021.
import css from "@eslint/css";
import compat from "eslint-plugin-compat";

const browsers = ["ios_saf >= 15.0", "chrome >= 92", "firefox >= 115"];

export default [
  {
    files: ["templates/static/**/*.js"],
    languageOptions: { ecmaVersion: 2021, sourceType: "module" },
    plugins: { compat },
    settings: { browsers, lintAllEsApis: true },
    rules: {
      "compat/compat": "error",
      // The plugin cannot see what a method is called on.
      "no-restricted-properties": ["error", ...["submitter", "requestSubmit", "showModal", "showPopover", "checkVisibility", "randomUUID"]
        .map((property) => ({ property, message: "Safari 15.0 lacks it." }))],
      "no-restricted-syntax": ["error", { selector: "Literal[regex.pattern=/\\(\\?<[=!]/]", message: "Safari 15.0 cannot look behind." }],
    },
  },
  {
    files: ["templates/static/**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      // Those browsers are from 2021. Anything newer goes inside @supports, but for
      // these properties, which a page does as well without.
      "css/use-baseline": ["error", {
        available: 2021,
        allowProperties: ["accent-color", "appearance", "color-scheme", "hyphens", "outline", "overflow-clip-margin",
          "overscroll-behavior", "paint-order", "print-color-adjust", "resize", "text-wrap", "user-select"],
        // Grids have always had start and end, and the body falls back to break-word.
        allowPropertyValues: {
          "overflow-wrap": ["anywhere"],
          ...Object.fromEntries(["align-content", "align-items", "align-self"].map((property) => [property, ["start", "end"]])),
        },
      }],
    },
  },
];
