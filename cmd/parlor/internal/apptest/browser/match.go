package browser

// JoinAs follows a link and takes a seat.
func (b *Tab) JoinAs(link, name string) *Tab {
	b.t.Helper()
	return b.Open(link).Fill("[name=name]", name).Click("button.primary").Wait(`location.pathname.startsWith("/play/")`)
}

// WaitForConnection waits until the page's connection is "stream", "poll" or "offline".
func (b *Tab) WaitForConnection(how string) *Tab {
	b.t.Helper()
	return b.Wait(`document.documentElement.dataset.connection === ` + Quoted(how))
}

// IgnoreUpdates keeps new views from the page, as on a sleeping phone, until wake is called.
func (b *Tab) IgnoreUpdates() (wake func()) {
	b.t.Helper()
	b.Eval(`addEventListener("live:view", window.deaf = e => { window.missed = e.detail; e.stopPropagation() }, true)`)
	return func() {
		b.t.Helper()
		b.Eval(`(removeEventListener("live:view", deaf, true), document.dispatchEvent(new CustomEvent("live:view", {detail: missed})))`)
	}
}

// MatchID reads the match's id from the page's address.
func (b *Tab) MatchID() string { return b.Eval(`location.pathname.split("/")[2]`) }
