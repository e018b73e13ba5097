package browser

// JoinAs follows a link and takes a seat.
func (b *Tab) JoinAs(link, name string) *Tab {
	b.t.Helper()
	return b.Open(link).Fill("[name=name]", name).Click("button.primary").Wait(`location.pathname.startsWith("/play/")`)
}

func (b *Tab) WaitForConnection(how string) *Tab {
	b.t.Helper()
	return b.Wait(`document.documentElement.dataset.connection === ` + Quoted(how))
}

// Sleep stops the page from hearing of the match, until wake.
func (b *Tab) Sleep() (wake func()) {
	b.t.Helper()
	b.Eval(`addEventListener("live:view", window.deaf = e => { window.missed = e.detail; e.stopPropagation() }, true)`)
	return func() {
		b.t.Helper()
		b.Eval(`(removeEventListener("live:view", deaf, true), document.dispatchEvent(new CustomEvent("live:view", {detail: missed})))`)
	}
}

func (b *Tab) MatchID() string { return b.Eval(`location.pathname.split("/")[2]`) }
