// Colours and completion for CodeMirror. They come from npc itself, so the page has no second lexer.

import { autocompletion } from "@codemirror/autocomplete";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { StateEffectType } from "@codemirror/state" */
/** @import { DecorationSet } from "@codemirror/view" */
/** @import { Npc } from "./npc.js" */

/** @type {StateEffectType<DecorationSet>} */
const recolour = StateEffect.define();

/** Until new colours come, the old ones move with the text. */
const colours = StateField.define({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** @param {Npc} npc */
const colourer = (npc) =>
  ViewPlugin.define((view) => {
    let [isAsking, isGone] = [false, false];
    async function ask() {
      if (isAsking) return;
      isAsking = true;
      const { doc } = view.state;
      const stretches = await npc
        .ask({ do: "colour", text: doc.toString() })
        .finally(() => (isAsking = false));
      if (isGone) return;
      if (view.state.doc !== doc) return ask();
      const marks = stretches.map(([from, to, kind]) =>
        Decoration.mark({ class: `npc-${kind}` }).range(from, to),
      );
      view.dispatch({ effects: recolour.of(Decoration.set(marks)) });
    }
    ask();
    return { update: ({ docChanged }) => docChanged && ask(), destroy: () => (isGone = true) };
  });

/**
 * @param {Npc} npc
 * @param {CompletionContext} context
 */
async function complete(npc, context) {
  const word = context.matchBefore(/\w+/);
  if (!context.explicit && !/^[a-z]./i.test(word?.text ?? "")) return null;
  const from = word?.from ?? context.pos;
  const options = await npc.ask({ do: "complete", text: context.state.doc.toString(), at: from });
  return { from, options, validFor: /^\w*$/ };
}

/** @param {Npc} npc */
export const language = (npc) => [
  colours,
  colourer(npc),
  autocompletion({ override: [(context) => complete(npc, context)], icons: false }),
  EditorState.languageData.of(() => [
    { commentTokens: { line: "%" }, closeBrackets: { brackets: ["(", "[", "{"] } },
  ]),
];
