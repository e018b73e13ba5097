package browser

// PeekAtWord holds the card down, reads it, and lets go.
func (b *Tab) PeekAtWord() string {
	b.t.Helper()
	b.Wait(Shown("#word") + " && !" + Shown("#secret"))
	b.Eval(`document.getElementById("word").dispatchEvent(new PointerEvent("pointerdown", {bubbles: true}))`)
	word := b.Wait(`document.getElementById("secret").textContent !== "…"`).Text("#secret")
	b.Eval(`dispatchEvent(new PointerEvent("pointerup"))`)
	b.Wait("!" + Shown("#secret"))
	return word
}

// VoteFor casts a vote against the player with this id.
func (b *Tab) VoteFor(player string) *Tab {
	b.t.Helper()
	return b.Click("#choice-" + player + " label").Click(".uc-cast").Wait(`!document.querySelector(".uc-cast")`)
}

// SkipMoments makes the tab, from its next page on, press Continue on each moment as it begins.
func (b *Tab) SkipMoments() *Tab {
	b.t.Helper()
	return b.BeforeEachPage(`setInterval(() => document.querySelector("body > .uc-moment button")?.click(), 20)`)
}
